#include "train/two_stage_loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/smooth_l1_loss.h>
#include <ATen/ops/tensor.h>

#include <algorithm>

#include "train/box_loss.h"

namespace hairline {
namespace {

cv::Vec4f offsets(const cv::Rect2f& from, const cv::Rect2f& to, const cv::Vec4f& scale) {
  const cv::Point2f step = centre(to) - centre(from);
  return scale.mul(
      {step.x / from.width, step.y / from.height, std::log(to.width / from.width), std::log(to.height / from.height)});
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

at::Tensor two_stage_loss(const Architecture& architecture, const ModelInfo& info, const Tensors& weights,
                          const std::vector<at::Tensor>& outputs, cv::Size input,
                          const std::vector<std::vector<Box>>& truth, Random random) {
  const int64_t labels = std::ssize(info.classes) + 1;
  const Rects anchors = anchor_boxes(info, input);
  const at::Tensor logits = proposal_logits(outputs);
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

}  // namespace hairline
