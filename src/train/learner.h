#pragma once

#include <memory>

#include "train/checkpoint.h"
#include "train/sampler.h"

namespace hairline {

struct Hardware {
  std::string device = "cpu";      ///< `cpu`, `cuda` or `cuda:N`.
  std::string precision = "auto";  ///< `f32`, `bf16`, or `auto` for bf16 where the device computes in it.
  int threads = 0;                 ///< 0 for every core.
};

/// Checks that the device is there, and replaces `auto`.
Hardware resolve(Hardware hardware);

/// A network on a device, with its AdamW optimiser and a moving average of its weights.
class Learner {
 public:
  Learner(const graph::Graph& graph, const Checkpoint& start, const Hardware& hardware, double weight_decay);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  ~Learner();

  /// Takes one step and returns the loss before it. Throws where that is not finite.
  double learn(const Batch& batch, double learning_rate);

  /// Writes the step, the weights and the optimiser's state into `checkpoint`.
  void save_to(Checkpoint& checkpoint) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hairline
