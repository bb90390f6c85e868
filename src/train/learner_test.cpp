#include "train/learner.h"

#include <ATen/TensorOperators.h>

#include "core/testing.h"

namespace hairline {

TEST(Learner, AGradientThatIsNotFiniteNeverReachesACheckpoint) {
  Checkpoint start{.design = {.width = 0.1}};
  start.weights = starting_weights(start.design, 1);
  const auto steep = [](const Tensors& weights, const at::Tensor& /*input*/) {
    at::Tensor loss = (weights.at("head.bias") * 0).sqrt().sum();  // Zero, with an infinite slope.
    return loss + weights.at("head.weight").sum();
  };
  for (const double max_gradient : {0., 10.}) {
    Learner learner(start, {.device = "cpu", .precision = "f32"}, {.max_gradient = max_gradient});
    const auto step_and_save = [&] {
      learner.learn(cv::Mat3b(32, 32, cv::Vec3b()), 1e-3, steep);
      Checkpoint next = start;
      learner.save_to(next);
    };
    EXPECT_TRUE(refuses(step_and_save, "is not finite at step 1"));
  }
}

}  // namespace hairline
