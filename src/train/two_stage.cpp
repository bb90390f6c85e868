#include "train/two_stage.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/smooth_l1_loss.h>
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
/// Offsets are scaled so that their spread is near 1.
const cv::Vec4f kProposalScale(1, 1, 1, 1);
const cv::Vec4f kRegionScale(10, 10, 5, 5);

using Rects = std::vector<cv::Rect2f>;

cv::Vec4f offsets(const cv::Rect2f& from, const cv::Rect2f& to, const cv::Vec4f& scale) {
  const cv::Point2f step = centre(to) - centre(from);
  return scale.mul(
      {step.x / from.width, step.y / from.height, std::log(to.width / from.width), std::log(to.height / from.height)});
}

cv::Rect2f moved(const cv::Rect2f& from, const float* by, const cv::Vec4f& scale, cv::Size input) {
  const auto factor = [&](int i) { return std::exp(std::min(by[i] / scale[i], 4.F)); };
  return centred(centre(from) + cv::Point2f(by[0] / scale[0] * from.width, by[1] / scale[1] * from.height),
                 {from.width * factor(2), from.height * factor(3)}) &
         cv::Rect2f({}, cv::Size2f(input));
}

Rects anchor_boxes(const ModelInfo& info, cv::Size input) {
  Rects boxes;
  for (const Slot& slot : list_slots(info.boxes, input)) {
    boxes.push_back(centred((cv::Point2f(slot.cell) + cv::Point2f(0.5F, 0.5F)) * slot.stride, slot.anchor));
  }
  return boxes;
}

/// `logits` has a row of objectness and four offsets for each anchor.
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

/// RoIAlign, from the level that suits each region's size, and then the second stage: a row for each region.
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

/// Those boxes that are to be learned from: some that overlap a label, listed first, and some that do not.
struct Sample {
  std::vector<int64_t> chosen;
  std::vector<Box> targets;  ///< One for each of the first.
};

struct Sampling {
  float object_iou;
  float background_iou;
  size_t most_objects;
  size_t total;
};

Sample draw_sample(const Rects& boxes, const std::vector<Box>& truth, const Sampling& rule, Random& random) {
  std::vector<float> best(boxes.size());
  std::vector<size_t> match(boxes.size());
  for (size_t t = 0; t < truth.size(); ++t) {
    const auto fit = [&](const cv::Rect2f& box) { return iou(box, truth[t].rect); };
    const size_t nearest = std::ranges::max_element(boxes, {}, fit) - boxes.begin();
    for (size_t i = 0; i < boxes.size(); ++i) {
      const float claim = i == nearest ? 1 : fit(boxes[i]);  // However odd a label's shape, one box answers for it.
      if (claim > best[i]) std::tie(best[i], match[i]) = std::pair(claim, t);
    }
  }
  Sample sample;
  for (const bool objects : {true, false}) {
    std::vector<int64_t> pool;
    for (int64_t i = 0; i < std::ssize(boxes); ++i) {
      if (objects ? best[i] >= rule.object_iou : best[i] < rule.background_iou) pool.push_back(i);
    }
    while (!pool.empty() && sample.chosen.size() < (objects ? rule.most_objects : rule.total)) {
      std::swap(pool[random.next() % pool.size()], pool.back());
      sample.chosen.push_back(pool.back());
      if (objects) sample.targets.push_back(truth[match[pool.back()]]);
      pool.pop_back();
    }
  }
  return sample;
}

at::Tensor offset_loss(const at::Tensor& predicted, const Rects& boxes, const Sample& sample, const cv::Vec4f& scale) {
  std::vector<float> wanted;
  for (size_t i = 0; i < sample.targets.size(); ++i) {
    const cv::Vec4f row = offsets(boxes[sample.chosen[i]], sample.targets[i].rect, scale);
    wanted.insert(wanted.end(), row.val, row.val + 4);
  }
  return at::smooth_l1_loss(predicted, rows_like(predicted, wanted, 4), at::Reduction::Sum, 1. / 9);
}

}  // namespace

std::vector<cv::Size2f> proposal_anchors() {
  std::vector<cv::Size2f> anchors;
  for (const float side : {32.F, 64.F, 128.F, 256.F, 512.F}) {
    for (const float stretch : {std::sqrt(0.5F), 1.F, std::sqrt(2.F)})
      anchors.emplace_back(side * stretch, side / stretch);
  }
  return anchors;
}

at::Tensor two_stage_loss(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input,
                          const std::vector<std::vector<Box>>& truth, Random random) {
  const int64_t labels = std::ssize(info.classes) + 1;
  const Rects anchors = anchor_boxes(info, input);
  const at::Tensor logits = by_slot(at::TensorList(outputs).slice(0, kSearchedLevels), 5);
  if (!logits.isfinite().all().item<bool>()) return logits.sum();  // Not finite either, which stops the run.
  const auto indices = [&](const std::vector<int64_t>& values) {
    return at::tensor(at::ArrayRef(values), at::kLong).to(logits.device());
  };
  at::Tensor loss = logits.new_zeros({});
  for (int photo = 0; photo < std::ssize(truth); ++photo) {
    const Sample first = draw_sample(anchors, truth[photo], {0.7F, 0.3F, 128, 256}, random);
    const at::Tensor picked = logits[photo].index_select(0, indices(first.chosen));
    std::vector<float> is_object(first.chosen.size());
    std::fill_n(is_object.begin(), first.targets.size(), 1);
    loss = loss + (cross_entropy(picked.narrow(1, 0, 1), rows_like(logits, is_object, 1), 0).sum() +
                   offset_loss(picked.narrow(0, 0, std::ssize(first.targets)).narrow(1, 1, 4), anchors, first,
                               kProposalScale)) /
                      picked.size(0);

    Rects regions = propose(anchors, logits[photo], input);
    for (const Box& label : truth[photo]) regions.push_back(label.rect);
    const Sample second = draw_sample(regions, truth[photo], {0.5F, 0.5F, 32, 128}, random);
    Rects chosen;
    for (const int64_t i : second.chosen) chosen.push_back(regions[i]);
    const at::Tensor rows = classify(architecture, weights, outputs, photo, chosen, input);
    std::vector<int64_t> classes(chosen.size());
    std::vector<int64_t> own_offsets;
    for (int64_t i = 0; i < std::ssize(second.targets); ++i) {
      classes[i] = second.targets[i].label + 1;
      own_offsets.push_back(i * labels + classes[i]);
    }
    const at::Tensor predicted =
        rows.narrow(1, labels, 4 * labels).reshape({-1, 4}).index_select(0, indices(own_offsets));
    loss = loss + at::cross_entropy_loss(rows.narrow(1, 0, labels), indices(classes)) +
           offset_loss(predicted, regions, second, kRegionScale) / rows.size(0);
  }
  return loss / std::ssize(truth);
}

cv::Mat1f two_stage_boxes(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input) {
  const int labels = static_cast<int>(info.classes.size()) + 1;
  const Rects regions =
      propose(anchor_boxes(info, input), by_slot(at::TensorList(outputs).slice(0, kSearchedLevels), 5)[0], input);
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
