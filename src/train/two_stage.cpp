#include "train/two_stage.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <span>

#include "detect/yolo.h"
#include "train/assignment.h"
#include "train/box_loss.h"
#include "zoo/networks.h"

namespace hairline {
namespace {

constexpr size_t kSearchedLevels = 5;
constexpr int kPooledLevels = 4;

cv::Rect2f moved(const cv::Rect2f& from, const float* by, const cv::Vec4f& scale, cv::Size input) {
  const auto factor = [&](int i) { return std::exp(std::min(by[i] / scale[i], 4.F)); };
  return centred(centre(from) + cv::Point2f(by[0] / scale[0] * from.width, by[1] / scale[1] * from.height),
                 {from.width * factor(2), from.height * factor(3)}) &
         cv::Rect2f({}, cv::Size2f(input));
}

}  // namespace

at::Tensor proposal_logits(const std::vector<at::Tensor>& outputs) {
  return by_slot(at::TensorList(outputs).slice(0, kSearchedLevels), 5);
}

Rects anchor_boxes(const ModelInfo& info, cv::Size input) {
  Rects boxes;
  for (const Slot& slot : list_slots(info.boxes, input)) {
    boxes.push_back(centred((cv::Point2f(slot.cell) + cv::Point2f(0.5F, 0.5F)) * slot.stride, slot.anchor));
  }
  return boxes;
}

Rects propose(const Rects& anchors, const at::Tensor& logits, cv::Size input) {
  constexpr int64_t kConsidered = 2000;
  const at::Tensor seen = logits.detach().cpu().contiguous();
  const at::Tensor best = std::get<1>(seen.select(1, 0).topk(std::min(kConsidered, seen.size(0))));
  std::vector<Box> boxes;
  for (const int64_t i : std::span(best.const_data_ptr<int64_t>(), best.numel())) {
    const float* row = seen.const_data_ptr<float>() + 5 * i;
    const cv::Rect2f rect = moved(anchors[i], row + 1, kProposalScale, input);
    if (std::min(rect.width, rect.height) >= 1) boxes.push_back({rect, 0, sigmoid(row[0])});
  }
  Rects regions;
  for (const Box& box : suppress(std::move(boxes), Overlap::kIou, 0.7F, zoo::kProposalsKept))
    regions.push_back(box.rect);
  if (regions.empty()) regions.emplace_back(cv::Point2f(), cv::Size2f(input));
  return regions;
}

at::Tensor classify(const Architecture& architecture, const Tensors& weights, const std::vector<at::Tensor>& outputs,
                    int photo, const Rects& regions, cv::Size input) {
  constexpr int kSamples = 2 * zoo::kPooledSide;
  constexpr int64_t kBilinear = 0;
  constexpr int64_t kRepeatBorder = 1;
  std::vector<at::Tensor> pooled;
  std::vector<int64_t> position(regions.size());
  int64_t done = 0;
  for (int level = 0; level < kPooledLevels; ++level) {
    std::vector<float> grid;
    for (size_t r = 0; r < regions.size(); ++r) {
      const cv::Rect2f& region = regions[r];
      if (std::clamp(cvFloor(2 + std::log2(std::sqrt(region.area()) / 224)), 0, kPooledLevels - 1) != level) continue;
      position[r] = done++;
      const auto at = [](float start, float length, int step, int extent) {
        return 2 * (start + length * (static_cast<float>(step) + 0.5F) / kSamples) / static_cast<float>(extent) - 1;
      };
      for (int i = 0; i < kSamples * kSamples; ++i) {
        grid.insert(grid.end(), {at(region.x, region.width, i % kSamples, input.width),
                                 at(region.y, region.height, i / kSamples, input.height)});
      }
    }
    if (grid.empty()) continue;
    const at::Tensor features = outputs[kSearchedLevels + level].narrow(0, photo, 1).to(at::kFloat).contiguous();
    const at::Tensor samples = at::grid_sampler(features, rows_like(features, grid, 2).view({1, -1, kSamples, 2}),
                                                kBilinear, kRepeatBorder, false);
    pooled.push_back(
        at::avg_pool2d(samples, 2).reshape({features.size(1), -1, zoo::kPooledSide, zoo::kPooledSide}).transpose(0, 1));
  }
  const at::Tensor all = at::cat(pooled).to(outputs[0].scalar_type());
  const at::Tensor rows = outputs_of(*architecture.second_stage, weights, all, false)[0].flatten(1).to(at::kFloat);
  return rows.index_select(0, at::tensor(at::ArrayRef(position), at::kLong).to(rows.device()));
}

std::vector<cv::Size2f> proposal_anchors() {
  std::vector<cv::Size2f> anchors;
  for (const float side : {32.F, 64.F, 128.F, 256.F, 512.F}) {
    for (const float stretch : {std::sqrt(0.5F), 1.F, std::sqrt(2.F)})
      anchors.emplace_back(side * stretch, side / stretch);
  }
  return anchors;
}

cv::Mat1f two_stage_boxes(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input) {
  const int labels = static_cast<int>(info.classes.size()) + 1;
  const Rects regions = propose(anchor_boxes(info, input), proposal_logits(outputs)[0], input);
  const at::Tensor rows = classify(architecture, weights, outputs, 0, regions, input).cpu().contiguous();
  const at::Tensor shares = rows.narrow(1, 0, labels).softmax(1).contiguous();
  cv::Mat1f list;
  for (int r = 0; r < std::ssize(regions); ++r) {
    for (int label = 1; label < labels; ++label) {
      const cv::Rect2f box =
          moved(regions[r], rows.const_data_ptr<float>() + (5 * r + 1) * labels + 4 * label, kRegionScale, input);
      list.push_back(
          cv::Mat1f({1, 6}, {box.x, box.y, box.width, box.height, shares.const_data_ptr<float>()[r * labels + label],
                             static_cast<float>(label - 1)}));
    }
  }
  return list;
}

}  // namespace hairline
