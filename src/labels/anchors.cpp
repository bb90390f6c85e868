#include "labels/anchors.h"

#include <algorithm>

#include "core/boxes.h"
#include "core/error.h"
#include "core/random.h"
#include "core/statistics.h"

namespace hairline {
namespace {

using Sizes = std::vector<cv::Size2f>;

size_t nearest(const Sizes& anchors, cv::Size2f box) {
  return std::ranges::max_element(anchors, {}, [&](cv::Size2f anchor) { return shape_iou(anchor, box); }) -
         anchors.begin();
}

/// Centres are medians, which a few huge boxes do not drag away.
Sizes settle(const Sizes& boxes, Sizes anchors) {
  for (int round = 0; round < 100; ++round) {
    std::vector<std::vector<float>> widths(anchors.size());
    std::vector<std::vector<float>> heights(anchors.size());
    for (const cv::Size2f box : boxes) {
      const size_t i = nearest(anchors, box);
      widths[i].push_back(box.width);
      heights[i].push_back(box.height);
    }
    const Sizes before = anchors;
    for (size_t i = 0; i < anchors.size(); ++i) {
      if (!widths[i].empty()) anchors[i] = {median(widths[i]), median(heights[i])};
    }
    if (anchors == before) break;
  }
  return anchors;
}

}  // namespace

Sizes fit_anchors(const Sizes& boxes, int count) {
  constexpr size_t kEnough = 20'000;
  Sizes sample;
  for (size_t i = 0; i < boxes.size(); i += boxes.size() / kEnough + 1) {
    if (!boxes[i].empty()) sample.push_back(boxes[i]);
  }
  if (sample.empty()) throw Error("there are no boxes to fit anchors to");
  Random random{1};
  Sizes best;
  for (int attempt = 0; attempt < 10; ++attempt) {
    Sizes anchors(count);
    for (cv::Size2f& anchor : anchors) anchor = random.pick(sample) * random.uniform(0.9F, 1.1F);
    anchors = settle(sample, anchors);
    if (best.empty() || anchor_fit(sample, anchors) > anchor_fit(sample, best)) best = anchors;
  }
  std::ranges::stable_sort(best, {}, &cv::Size2f::area);
  return best;
}

double anchor_fit(const Sizes& boxes, const Sizes& anchors) {
  double sum = 0;
  for (const cv::Size2f box : boxes) sum += shape_iou(box, anchors[nearest(anchors, box)]);
  return sum / static_cast<double>(boxes.size());
}

}  // namespace hairline
