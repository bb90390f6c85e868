#include "train/loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/empty.h>

#include <array>

#include "synth/canvas.h"
#include "zoo/architectures.h"

namespace hairline {

at::Tensor crack_loss(const at::Tensor& logits, const cv::Mat1b& labels) {
  constexpr int kCell = Architecture::kCell;
  constexpr std::array kWeights = {1.F, 0.F, 0.3F, 1.F};
  constexpr double kCrossEntropyWeight = 6;  // Cracks are about a fiftieth of the pixels.
  constexpr double kSmoothing = 50;

  const at::Tensor flat = logits.permute({0, 2, 3, 1}).flatten().to(at::kFloat);
  at::Tensor truth = at::empty({2, flat.numel()}, at::kFloat);
  float* targets = truth[0].data_ptr<float>();
  float* weights = truth[1].data_ptr<float>();
  for (int y = 0; y < labels.rows; ++y) {
    const int64_t row_start = int64_t{y / kCell} * labels.cols * kCell + int64_t{y % kCell} * kCell;
    for (int x = 0; x < labels.cols; ++x) {
      const int64_t index = row_start + int64_t{x / kCell} * kCell * kCell + x % kCell;
      targets[index] = labels(y, x) >= kCrackBody ? 1 : 0;
      weights[index] = kWeights[labels(y, x)];
    }
  }
  truth = truth.to(logits.device());

  const at::Tensor probabilities = flat.sigmoid();
  const at::Tensor wanted = truth[0] * truth[1];
  const at::Tensor dice =
      (2 * probabilities.dot(wanted) + kSmoothing) / (probabilities.dot(truth[1]) + wanted.sum() + kSmoothing);
  return kCrossEntropyWeight * at::binary_cross_entropy_with_logits(flat, truth[0], truth[1]) + 1 - dice;
}

}  // namespace hairline
