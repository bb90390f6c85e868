#include "train/learner.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/_fused_sgd.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

namespace hairline {

Learner::Learner(const Checkpoint& start, const Hardware& hardware, const Optimiser& optimiser)
    : device_(hardware.device),
      precision_(scalar_type(hardware)),
      optimiser_(optimiser),
      step_(start.state.step),
      live_(to_tensors(start.state.live.empty() ? start.weights : start.state.live, device_)),
      average_(to_tensors(start.weights, device_)),
      first_moments_(to_tensors(start.state.first_moments, device_)),
      second_moments_(to_tensors(start.state.second_moments, device_)) {
  for (auto& [name, weight] : live_) {
    if (!graph::is_learned(name)) continue;
    first_moments_.try_emplace(name, at::zeros_like(weight));
    if (optimiser.kind != Optimiser::kSgd) second_moments_.try_emplace(name, at::zeros_like(weight));
  }
  freeze_backbone(false);
}

void Learner::freeze_backbone(bool frozen) {
  for (auto& [name, weight] : live_) {
    weight.requires_grad_(graph::is_learned(name) && !(frozen && name.starts_with(Architecture::kBackbone)));
  }
}

void Learner::require_finite(bool finite, std::string_view what) const {
  if (finite) return;
  throw Diverged("{} is not finite at step {}; the last checkpoint is kept. Try a lower learning-rate", what, step_);
}

void Learner::limit_gradient() {
  std::vector<at::Tensor> gradients;
  for (auto& [name, weight] : live_) {
    if (weight.grad().defined()) gradients.push_back(weight.grad());
  }
  const auto length = at::stack(at::_foreach_norm(gradients)).norm().item<double>();
  require_finite(std::isfinite(length), "the gradient");
  if (length > optimiser_.max_gradient) at::_foreach_mul_(gradients, optimiser_.max_gradient / length);
}

void Learner::update(bool filters, double learning_rate) {
  constexpr double kSgdMomentum = 0.937;
  std::vector<at::Tensor> weights;
  std::vector<at::Tensor> gradients;
  std::vector<at::Tensor> first;
  std::vector<at::Tensor> second;
  for (auto& [name, weight] : live_) {
    if (!weight.grad().defined() || (weight.dim() > 1) != filters) continue;
    weights.push_back(weight);
    gradients.push_back(std::exchange(weight.mutable_grad(), at::Tensor()));
    first.push_back(first_moments_.at(name));
    if (optimiser_.kind != Optimiser::kSgd) second.push_back(second_moments_.at(name));
  }
  const double decay = filters ? optimiser_.weight_decay : 0;
  const std::vector steps(weights.size(), at::full({}, step_, at::TensorOptions(at::kFloat).device(device_)));
  switch (optimiser_.kind) {
    case Optimiser::kSgd:
      at::_fused_sgd_(weights, gradients, first, decay, kSgdMomentum, learning_rate, 0, true, false, false);
      break;
    case Optimiser::kAdam:
      at::_fused_adam_(weights, gradients, first, second, {}, steps, learning_rate, 0.9, 0.99, decay, 1e-8, false,
                       false);
      break;
    case Optimiser::kAdamW:
      at::_fused_adamw_(weights, gradients, first, second, {}, steps, learning_rate, 0.9, 0.99, decay, 1e-8, false,
                        false);
  }
}

double Learner::learn(const cv::Mat3b& photos, double learning_rate, const Objective& objective) {
  const at::Tensor loss = objective(live_, to_input(photos, photos.rows / photos.cols, device_, precision_));
  const auto value = loss.item<double>();
  ++step_;
  require_finite(std::isfinite(value), "the loss");
  loss.backward();

  const at::NoGradGuard no_gradients;
  if (optimiser_.max_gradient > 0) limit_gradient();
  for (const bool filters : {true, false}) update(filters, learning_rate);
  const double blend = std::max(1e-3, 10. / (step_ + 10));  // A short memory at first, so short runs are not held back.
  for (auto& [name, mean] : average_) mean.lerp_(live_.at(name), blend);
  return value;
}

void Learner::save_to(Checkpoint& checkpoint) const {
  checkpoint.weights = to_weights(average_);
  checkpoint.state.step = step_;
  checkpoint.state.live = to_weights(live_);
  checkpoint.state.first_moments = to_weights(first_moments_);
  checkpoint.state.second_moments = to_weights(second_moments_);
  require_finite(is_finite(checkpoint), "a weight");  // The loss would show that only at the next step.
}

std::vector<cv::Mat3b> unstack(const cv::Mat3b& photos) {
  std::vector<cv::Mat3b> each;
  for (int top = 0; top < photos.rows; top += photos.cols) each.emplace_back(photos.rowRange(top, top + photos.cols));
  return each;
}

}  // namespace hairline
