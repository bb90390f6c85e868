#include "metrics/box_scores.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace hairline {

double average_precision(const std::vector<PhotoBoxes>& photos, double min_iou) {
  std::vector<std::pair<double, bool>> outcomes;
  size_t labels = 0;
  for (PhotoBoxes photo : photos) {
    labels += photo.labelled.size();
    std::ranges::stable_sort(photo.predicted, std::greater(), &ScoredBox::confidence);
    for (const ScoredBox& predicted : photo.predicted) {
      const auto iou = [&](const cv::Rect2d& label) { return 1 - cv::jaccardDistance(predicted.box, label); };
      const auto best = std::ranges::max_element(photo.labelled, {}, iou);
      const bool hit = best != photo.labelled.end() && iou(*best) >= min_iou;
      if (hit) photo.labelled.erase(best);
      outcomes.emplace_back(predicted.confidence, hit);
    }
  }
  std::ranges::stable_sort(outcomes, std::greater(), &std::pair<double, bool>::first);
  std::array<double, 101> precisions{};
  size_t hits = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].second) continue;
    const double precision = static_cast<double>(++hits) / static_cast<double>(i + 1);
    for (size_t level = 0; level <= 100 * hits / labels; ++level)
      precisions[level] = std::max(precisions[level], precision);
  }
  return std::reduce(precisions.begin(), precisions.end()) / precisions.size();
}

}  // namespace hairline
