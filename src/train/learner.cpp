#include "train/learner.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros_like.h>

#include <opencv2/core/utility.hpp>

#include "train/loss.h"
#include "train/torch_network.h"

namespace hairline {
namespace {

bool processor_has_bf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

}  // namespace

Hardware resolve(Hardware hardware) {
  const bool cuda = hardware.device.starts_with("cuda");
  if (!cuda && hardware.device != "cpu")
    throw UsageError("unknown device '{}'; choose cpu, cuda or cuda:N", hardware.device);
  if (cuda && !at::hasCUDA()) {
    throw Error(
        "no CUDA device: it needs an NVIDIA driver and a build against PyTorch with CUDA (see docs/training.md)");
  }
  if (hardware.precision == "auto") hardware.precision = cuda || processor_has_bf16() ? "bf16" : "f32";
  if (hardware.threads == 0) hardware.threads = cv::getNumberOfCPUs();
  return hardware;
}

struct Learner::State {
  const graph::Graph& graph;
  at::Device device;
  at::ScalarType precision;
  double weight_decay;
  int step;
  Tensors live;
  Tensors average;
  Tensors first_moments;
  Tensors second_moments;

  /// Filters decay. Gains and biases do not.
  void update(bool filters, double learning_rate) {
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> gradients;
    std::vector<at::Tensor> first;
    std::vector<at::Tensor> second;
    for (auto& [name, weight] : live) {
      if (!weight.grad().defined() || (weight.dim() > 1) != filters) continue;
      weights.push_back(weight);
      gradients.push_back(std::exchange(weight.mutable_grad(), at::Tensor()));
      first.push_back(first_moments.at(name));
      second.push_back(second_moments.at(name));
    }
    const std::vector steps(weights.size(), at::full({}, step, at::TensorOptions(at::kFloat).device(device)));
    at::_fused_adamw_(weights, gradients, first, second, {}, steps, learning_rate, 0.9, 0.99,
                      filters ? weight_decay : 0, 1e-8, false, false);
  }
};

Learner::Learner(const graph::Graph& graph, const Checkpoint& start, const Hardware& hardware, double weight_decay) {
  at::set_num_threads(hardware.threads);
  const at::Device device(hardware.device);
  if (device.is_cuda()) at::globalContext().lazyInitDevice(at::kCUDA);
  const TrainingState& saved = start.state;
  state_ = std::make_unique<State>(
      graph, device, hardware.precision == "bf16" ? at::kBFloat16 : at::kFloat, weight_decay, saved.step,
      to_tensors(saved.live.empty() ? start.weights : saved.live, device), to_tensors(start.weights, device),
      to_tensors(saved.first_moments, device), to_tensors(saved.second_moments, device));
  for (auto& [name, weight] : state_->live) {
    if (!graph::is_learned(name)) continue;
    state_->first_moments.try_emplace(name, at::zeros_like(weight));
    state_->second_moments.try_emplace(name, at::zeros_like(weight));
    weight.requires_grad_();
  }
}

Learner::~Learner() = default;

double Learner::learn(const Batch& batch, double learning_rate) {
  State& s = *state_;
  const at::Tensor input = to_input(batch.photos, batch.size, s.device, s.precision);
  const at::Tensor loss = crack_loss(run_graph(s.graph, s.live, input, true)[s.graph.outputs()[0]], batch.labels);
  const auto value = loss.item<double>();
  if (!std::isfinite(value)) {
    throw Error("the loss is not finite at step {}; the last checkpoint is kept. Try a lower learning-rate",
                s.step + 1);
  }
  loss.backward();

  const at::NoGradGuard no_gradients;
  ++s.step;
  for (const bool filters : {true, false}) s.update(filters, learning_rate);
  const double blend =
      std::max(1e-3, 10. / (s.step + 10));  // A short memory at first, so short runs are not held back.
  for (auto& [name, mean] : s.average) mean.lerp_(s.live.at(name), blend);
  return value;
}

void Learner::save_to(Checkpoint& checkpoint) const {
  checkpoint.weights = to_weights(state_->average);
  checkpoint.state.step = state_->step;
  checkpoint.state.live = to_weights(state_->live);
  checkpoint.state.first_moments = to_weights(state_->first_moments);
  checkpoint.state.second_moments = to_weights(state_->second_moments);
}

}  // namespace hairline
