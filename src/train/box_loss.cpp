#include "train/box_loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/one_hot.h>
#include <ATen/ops/tensor.h>

#include "train/assignment.h"

namespace hairline {
namespace {

at::Tensor pair(const at::Tensor& rows, int first) { return rows.narrow(1, first, 2); }
at::Tensor product(const at::Tensor& pairs) { return pairs.select(1, 0) * pairs.select(1, 1); }

/// `decode_box` with a gradient. `slots` has rows of cell x, cell y, anchor width, anchor height and stride.
at::Tensor decode(Head head, const at::Tensor& logits, const at::Tensor& slots) {
  const at::Tensor centres =
      (pair(slots, 0) + 0.5 + centre_reach(head) * (pair(logits, 0).sigmoid() - 0.5)) * slots.narrow(1, 4, 1);
  const at::Tensor factors =
      head == Head::kYoloV7 ? (2 * pair(logits, 2).sigmoid()).square() : pair(logits, 2).clamp_max(kMaxSizeLogit).exp();
  return at::cat({centres, pair(slots, 2) * factors}, 1);
}

}  // namespace

BoxErrors box_errors(BoxLoss kind, const at::Tensor& predicted, const at::Tensor& target) {
  constexpr double kTiny = 1e-6;
  const auto corner = [](const at::Tensor& box, double sign) { return pair(box, 0) + sign / 2 * pair(box, 2); };
  const at::Tensor shared =
      product((corner(predicted, 1).minimum(corner(target, 1)) - corner(predicted, -1).maximum(corner(target, -1)))
                  .clamp_min(0));
  const at::Tensor iou = shared / (product(pair(predicted, 2)) + product(pair(target, 2)) - shared + kTiny);
  const at::Tensor enclosing =
      (corner(predicted, 1).maximum(corner(target, 1)) - corner(predicted, -1).minimum(corner(target, -1))).square() +
      kTiny;
  at::Tensor loss = 1 - iou + (pair(predicted, 0) - pair(target, 0)).square().sum(1) / enclosing.sum(1);
  if (kind == BoxLoss::kCiou) {
    const auto slant = [](const at::Tensor& box) { return box.select(1, 2).atan2(box.select(1, 3) + kTiny); };
    const at::Tensor unlike = ((slant(predicted) - slant(target)) * (2 / CV_PI)).square();
    return {loss + unlike * (unlike / (1 - iou + unlike + kTiny)).detach(), iou.detach()};
  }
  loss = loss + ((pair(predicted, 2) - pair(target, 2)).square() / enclosing).sum(1);
  return {kind == BoxLoss::kFocalEiou ? loss * iou.detach().sqrt() : loss, iou.detach()};
}

at::Tensor cross_entropy(const at::Tensor& logits, const at::Tensor& targets, double focal_gamma) {
  const at::Tensor plain = at::binary_cross_entropy_with_logits(logits, targets, {}, {}, at::Reduction::None);
  // Without the floor, a gamma under 1 has an infinite slope where the prediction is exact.
  return focal_gamma > 0 ? plain * (targets - logits.sigmoid()).abs().clamp_min(1e-6).pow(focal_gamma) : plain;
}

at::Tensor by_slot(at::TensorList levels, int depth) {
  std::vector<at::Tensor> flat;
  for (const at::Tensor& level : levels)
    flat.push_back(level.permute({0, 2, 3, 1}).reshape({level.size(0), -1, depth}));
  const at::Tensor all = at::cat(flat, 1);
  return all.scalar_type() == at::kBFloat16 ? all.to(at::kFloat) : all;
}

at::Tensor rows_like(const at::Tensor& like, const std::vector<float>& values, int depth) {
  return at::tensor(at::ArrayRef(values), at::kFloat)
      .view({std::ssize(values) / depth, depth})
      .to(like.options().requires_grad(false));
}

at::Tensor yolo_loss(const ModelInfo& info, const LossSettings& settings, const std::vector<at::Tensor>& outputs,
                     cv::Size input, const std::vector<std::vector<Box>>& truth) {
  constexpr double kBoxWeight = 5;
  const int classes = static_cast<int>(info.classes.size());
  const at::Tensor logits = by_slot(outputs, kFirstClass + classes).flatten(0, 1);
  const at::Tensor seen = logits.detach().to(at::kCPU, at::kFloat).contiguous();
  if (!seen.isfinite().all().item<bool>()) return logits.sum();  // Not finite either, which stops the run.
  const std::vector<Slot> slots = list_slots(info.boxes, input);
  const int count = static_cast<int>(slots.size());

  std::vector<float> weights;
  std::vector<int64_t> chosen;
  std::vector<int64_t> labels;
  std::vector<float> places;
  std::vector<float> boxes;
  for (int photo = 0; photo < std::ssize(truth); ++photo) {
    const cv::Mat1f own(count, kFirstClass + classes, seen[int64_t{photo} * count].data_ptr<float>());
    const std::vector<int> targets = assign_targets(info, input, slots, own, truth[photo]);
    for (int i = 0; i < count; ++i) {
      weights.push_back(targets[i] == kIgnored      ? 0
                        : targets[i] == kBackground ? static_cast<float>(settings.no_object_weight)
                                                    : 1);
      if (targets[i] < 0) continue;
      const Box& box = truth[photo][targets[i]];
      const cv::Point2f cell = slots[i].cell;
      chosen.push_back(int64_t{photo} * count + i);
      labels.push_back(box.label);
      places.insert(places.end(), {cell.x, cell.y, slots[i].anchor.width, slots[i].anchor.height,
                                   static_cast<float>(slots[i].stride)});
      boxes.insert(boxes.end(), {centre(box.rect).x, centre(box.rect).y, box.rect.width, box.rect.height});
    }
  }
  const at::Tensor indices = at::tensor(at::ArrayRef(chosen), at::kLong).to(logits.device());
  const at::Tensor picked = logits.index_select(0, indices);
  const BoxErrors errors =
      box_errors(settings.box, decode(info.head, picked, rows_like(logits, places, 5)), rows_like(logits, boxes, 4));
  const at::Tensor objectness = logits.select(1, kObjectness);
  at::Tensor present = objectness.new_zeros(objectness.sizes());
  present = settings.iou_objectness || info.head == Head::kYoloV7 ? present.index_copy(0, indices, errors.iou)
                                                                  : present.index_fill(0, indices, 1);
  at::Tensor loss =
      kBoxWeight * errors.loss.sum() +
      cross_entropy(objectness, present, settings.focal_gamma).dot(rows_like(logits, weights, 1).flatten());
  if (classes > 1 && !labels.empty()) {
    const at::Tensor is_class = at::one_hot(at::tensor(at::ArrayRef(labels), at::kLong), classes).to(present.options());
    const at::Tensor smoothed = is_class * (1 - settings.label_smoothing) + settings.label_smoothing / 2;
    loss = loss + cross_entropy(picked.narrow(1, kFirstClass, classes), smoothed, settings.focal_gamma).sum();
  }
  return loss / static_cast<double>(std::max(chosen.size(), truth.size()));
}

}  // namespace hairline
