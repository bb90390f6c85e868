#pragma once

#include <functional>
#include <future>

#include "train/checkpoint.h"
#include "train/hardware.h"
#include "train/optimiser.h"
#include "train/torch_network.h"

namespace hairline {

/// A network's weights on a device, with their optimiser and their moving average.
class Learner {
 public:
  /// Runs the network and gives its loss.
  using Objective = std::function<at::Tensor(const Tensors& weights, const at::Tensor& input)>;

  Learner(const Checkpoint& start, const Hardware& hardware, const Optimiser& optimiser);

  /// While frozen, the backbone's weights and statistics stay as they are.
  void freeze_backbone(bool frozen);

  /// Takes one step on square `photos`, stacked one below the other, and returns the loss before it. Throws `Diverged`.
  double learn(const cv::Mat3b& photos, double learning_rate, const Objective& objective);

  /// Writes the step, the weights and the optimiser's state into `checkpoint`. Throws `Diverged`.
  void save_to(Checkpoint& checkpoint) const;

 private:
  void require_finite(bool finite, std::string_view what) const;
  void limit_gradient();
  void update(bool filters, double learning_rate);

  at::Device device_;
  at::ScalarType precision_;
  Optimiser optimiser_;
  int step_;
  Tensors live_;
  Tensors average_;
  Tensors first_moments_;
  Tensors second_moments_;
};

/// Starts drawing a batch. A GPU learns meanwhile; a processor has no cores to spare, and draws it when it is needed.
auto prepare(const Hardware& hardware, auto draw) {
  return std::async(hardware.device == "cpu" ? std::launch::deferred : std::launch::async, draw);
}

/// The square photos of a stack.
std::vector<cv::Mat3b> unstack(const cv::Mat3b& photos);

}  // namespace hairline
