#include "train/box_loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.h"
#include "detect/yolo.h"
#include "train/assignment.h"

namespace hairline {
namespace {

at::Tensor row(const std::vector<double>& values) {
  return at::tensor(at::ArrayRef(values), at::kDouble).view({1, -1});
}

at::Tensor random_tensor(at::IntArrayRef shape, Random random) {
  std::vector<double> values(c10::multiply_integers(shape));
  for (double& value : values) value = random.normal();
  return row(values).reshape(shape).clone();
}

using Function = std::function<at::Tensor(const at::Tensor&)>;

/// The largest gap between the gradient of `function` and the central differences of `reference`.
double gradient_error(const Function& function, const Function& reference, const at::Tensor& at) {
  constexpr double kStep = 1e-6;
  const at::Tensor x = at.clone().requires_grad_();
  function(x).sum().backward();
  double worst = 0;
  for (int64_t i = 0; i < at.numel(); ++i) {
    const auto moved = [&](double step) {
      const at::Tensor there = at.clone();
      there.data_ptr<double>()[i] += step;
      return reference(there).sum().item<double>();
    };
    const double slope = (moved(kStep) - moved(-kStep)) / (2 * kStep);
    worst = std::max(worst, std::abs(slope - x.grad().flatten()[i].item<double>()));
  }
  return worst;
}

ModelInfo small_yolo(Head head) {
  return {.head = head,
          .classes = {"a", "b"},
          .boxes = {.strides = {16, 32}, .anchors = {{8, 8}, {24, 10}, {24, 24}, {60, 60}}}};
}

constexpr std::array kLosses = {BoxLoss::kCiou, BoxLoss::kEiou, BoxLoss::kFocalEiou};

}  // namespace

TEST(BoxLoss, HasTheValuesWorkedOutByHand) {
  // They share 2 x 2 of a union of 20, in an enclosing box of 6 x 4, with centres 2 and 1 apart.
  const auto value = [](BoxLoss kind) {
    return box_errors(kind, row({2, 2, 4, 4}), row({4, 3, 4, 2})).loss.item<double>();
  };
  const double distance = 0.8 + 5. / 52;
  const double unlike = std::pow(2 / CV_PI * (std::atan(2) - std::atan(1)), 2);
  EXPECT_NEAR(value(BoxLoss::kCiou), distance + unlike * unlike / (0.8 + unlike), 1e-5);
  EXPECT_NEAR(value(BoxLoss::kEiou), distance + 4. / 16, 1e-5);
  EXPECT_NEAR(value(BoxLoss::kFocalEiou), std::sqrt(0.2) * (distance + 4. / 16), 1e-5);
  EXPECT_NEAR(1 - overlap(Overlap::kCiou, {0, 0, 4, 4}, {2, 2, 4, 2}), value(BoxLoss::kCiou), 1e-5);
}

TEST(BoxLoss, GradientsMatchDifferencesWithTheWeightsHeldStill) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const at::Tensor start = random_tensor({1, 4}, {seed, 1}) + row({5, 5, 8, 6});
    const at::Tensor target = random_tensor({1, 4}, {seed, 2}) + row({6, 4, 5, 9});
    const auto of = [&](BoxLoss kind) {
      return [&, kind](const at::Tensor& x) { return box_errors(kind, x, target).loss; };
    };
    const at::Tensor iou = box_errors(BoxLoss::kEiou, start, target).iou;
    EXPECT_LT(gradient_error(of(BoxLoss::kEiou), of(BoxLoss::kEiou), start), 1e-6);
    EXPECT_LT(
        gradient_error(
            of(BoxLoss::kFocalEiou), [&](const at::Tensor& x) { return iou.sqrt() * of(BoxLoss::kEiou)(x); }, start),
        1e-6);
    const auto unlike = [&](const at::Tensor& x) {
      return (((x[0][2] / x[0][3]).atan() - (target[0][2] / target[0][3]).atan()) * 2 / CV_PI).square();
    };
    const auto alpha = [&](const at::Tensor& x) {
      return unlike(x) / (1 - box_errors(BoxLoss::kEiou, x, target).iou + unlike(x));
    };
    const auto held = [&](const at::Tensor& x) {
      return of(BoxLoss::kCiou)(x) + (alpha(start) - alpha(x)) * unlike(x);
    };
    EXPECT_LT(gradient_error(of(BoxLoss::kCiou), held, start), 1e-6);
  }
}

TEST(BoxLoss, StaysFiniteOnDegenerateBoxes) {
  const std::vector<std::vector<double>> boxes = {{0, 0, 0, 0}, {5, 5, 0, 3},           {5, 5, 3, 0},
                                                  {5, 5, 3, 3}, {900, 900, 1e-9, 1e-9}, {0, 0, 1e6, 1e6}};
  for (const BoxLoss kind : kLosses) {
    for (const auto& a : boxes) {
      for (const auto& b : boxes) {
        const at::Tensor predicted = row(a).to(at::kFloat).requires_grad_();
        const at::Tensor loss = box_errors(kind, predicted, row(b).to(at::kFloat)).loss.sum();
        loss.backward();
        EXPECT_TRUE(loss.isfinite().item<bool>() && predicted.grad().isfinite().all().item<bool>());
      }
    }
  }
}

TEST(YoloLoss, GradientsMatchDifferences) {
  const LossSettings settings{
      .box = BoxLoss::kEiou, .focal_gamma = 1.5, .label_smoothing = 0.1, .no_object_weight = 0.5};
  const at::Tensor coarse = random_tensor({1, 14, 1, 1}, {2});
  for (const Head head : {Head::kYoloV3, Head::kYoloV4}) {
    const auto loss = [&](const at::Tensor& fine) {
      return yolo_loss(small_yolo(head), settings, {fine, coarse}, {32, 32}, {{{{3, 5, 22, 11}, 1}}});
    };
    EXPECT_LT(gradient_error(loss, loss, random_tensor({1, 14, 2, 2}, {1})), 1e-6);
  }
}

TEST(YoloLoss, DecodesAsDetectionDoesAndTakesPhotosWithNothingInThem) {
  for (const Head head : {Head::kYoloV3, Head::kYoloV4, Head::kYoloV7}) {
    const ModelInfo info = small_yolo(head);
    const std::array<float, 7> logits = {0.3F, -0.4F, 0.1F, -0.1F, 30, -30, 30};
    const at::Tensor fine = at::tensor(at::ArrayRef<float>(logits)).view({7, 1, 1}).repeat({2, 2, 2}).unsqueeze(0);
    const at::Tensor coarse = fine.narrow(2, 0, 1).narrow(3, 0, 1).clone();
    const Box truth{decode_box(head, logits.data(), {1, 0}, 16, info.boxes.anchors[0]), 1};
    const auto loss = [&](const std::vector<Box>& boxes) {
      return yolo_loss(info, {.no_object_weight = 0}, {fine, coarse}, {32, 32}, {boxes}).item<double>();
    };
    EXPECT_NEAR(loss({}), 0, 1e-6);
    // YOLOv4 also asks a worse anchor, so one that fits alone is used.
    ModelInfo alone = info;
    alone.boxes.anchors = {info.boxes.anchors[0], {200, 200}, {200, 200}, {200, 200}};
    EXPECT_NEAR(yolo_loss(alone, {.no_object_weight = 0}, {fine, coarse}, {32, 32}, {{truth}}).item<double>(), 0, 1e-3);
  }
}

TEST(Assignment, EachFamilyFollowsItsRule) {
  const auto targets = [](Head head) {
    const ModelInfo info = small_yolo(head);
    const std::vector<Slot> slots = list_slots(info.boxes, {64, 64});
    const cv::Mat1f logits(static_cast<int>(slots.size()), 7, 0.F);
    const std::vector<int> all = assign_targets(info, {64, 64}, slots, logits, {{centred({42, 25}, {24, 12})}});
    std::vector<std::tuple<int, int, float>> chosen;
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i] == 0) chosen.emplace_back(slots[i].cell.x, slots[i].cell.y, slots[i].anchor.area());
    }
    return chosen;
  };
  using Chosen = std::vector<std::tuple<int, int, float>>;
  EXPECT_EQ(targets(Head::kYoloV3), (Chosen{{2, 1, 240}}));
  EXPECT_EQ(targets(Head::kYoloV4), (Chosen{{2, 1, 64}, {2, 1, 240}, {1, 0, 576}}));
  // The candidates' IoUs add up to between 1 and 2, so the best alone is taken.
  EXPECT_EQ(targets(Head::kYoloV7), (Chosen{{2, 1, 240}}));
}

}  // namespace hairline
