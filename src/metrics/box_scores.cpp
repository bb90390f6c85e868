#include "metrics/box_scores.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace hairline {
namespace {

constexpr size_t kLevels = 101;

struct Outcome {
  float confidence;
  bool hit;
};

struct ClassOutcomes {
  size_t labels = 0;
  std::vector<Outcome> outcomes;
};

/// Each box, most confident first, takes the free label of its class that it overlaps most, from `min_iou` up.
std::map<int, ClassOutcomes> match(const std::vector<PhotoBoxes>& photos, float min_iou) {
  constexpr int kMostBoxes = 100;
  std::map<int, ClassOutcomes> classes;
  for (PhotoBoxes photo : photos) {
    for (const Box& label : photo.labelled) ++classes[label.label].labels;
    std::ranges::stable_sort(photo.predicted, std::greater(), &Box::confidence);
    std::map<int, int> counted;
    for (const Box& predicted : photo.predicted) {
      if (++counted[predicted.label] > kMostBoxes) continue;
      const auto fit = [&](const Box& label) {
        return label.label == predicted.label ? iou(label.rect, predicted.rect) : 0;
      };
      const auto best = std::ranges::max_element(photo.labelled, {}, fit);
      const bool hit = best != photo.labelled.end() && fit(*best) >= min_iou;
      if (hit) photo.labelled.erase(best);
      classes[predicted.label].outcomes.push_back({predicted.confidence, hit});
    }
  }
  return classes;
}

/// For each level of recall, the best precision at that recall or more, as a mean over the classes.
std::array<double, kLevels> precisions(std::map<int, ClassOutcomes> classes) {
  std::erase_if(classes, [](const auto& entry) { return entry.second.labels == 0; });
  std::array<double, kLevels> mean{};
  for (auto& [label, found] : classes) {
    std::ranges::stable_sort(found.outcomes, std::greater(), &Outcome::confidence);
    std::array<double, kLevels> best{};
    double hits = 0;
    for (size_t i = 0; i < found.outcomes.size(); ++i) {
      if (!found.outcomes[i].hit) continue;
      const double recall = ++hits / static_cast<double>(found.labels);
      // Levels are multiples of 0.01 in floating point, as COCO's are, so that a recall of just 0.07 falls as it does
      // there.
      for (size_t level = 0; level < kLevels && static_cast<double>(level) * 0.01 <= recall; ++level) {
        best[level] = std::max(best[level], hits / static_cast<double>(i + 1));
      }
    }
    for (size_t level = 0; level < kLevels; ++level) mean[level] += best[level] / static_cast<double>(classes.size());
  }
  return mean;
}

double mean(const std::array<double, kLevels>& values) { return std::reduce(values.begin(), values.end()) / kLevels; }

}  // namespace

BoxScores score_boxes(const std::vector<PhotoBoxes>& photos) {
  const auto classes = match(photos, 0.5F);
  double labels = 0;
  double claimed = 0;
  double hits = 0;
  for (const auto& [label, found] : classes) {
    labels += static_cast<double>(found.labels);
    for (const Outcome& outcome : found.outcomes) {
      claimed += outcome.confidence >= 0.5F ? 1 : 0;
      hits += outcome.confidence >= 0.5F && outcome.hit ? 1 : 0;
    }
  }
  const auto curve = precisions(classes);
  BoxScores scores{.precision = hits / std::max(claimed, 1.),
                   .recall = hits / std::max(labels, 1.),
                   .f1 = 2 * hits / std::max(claimed + labels, 1.),
                   .ap50 = mean(curve)};
  for (size_t level = 0; level < kLevels; ++level)
    scores.curve.emplace_back(static_cast<double>(level) / 100, curve[level]);
  for (int percent = 50; percent < 100; percent += 5) {
    scores.ap50_95 += mean(precisions(match(photos, static_cast<float>(percent) / 100))) / 10;
  }
  return scores;
}

}  // namespace hairline
