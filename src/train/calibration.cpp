#include "train/calibration.h"

#include <ATen/core/grad_mode.h>

#include <algorithm>

#include "core/statistics.h"
#include "train/checkpoint.h"
#include "train/torch_network.h"

namespace hairline {

std::vector<graph::Range> measure_ranges(const graph::Network& network, const std::vector<cv::Mat3b>& photos) {
  constexpr double kPhotosCovered = 0.8;
  const at::NoGradGuard no_gradients;
  const Tensors weights = to_tensors(network.weights, at::kCPU);
  const size_t count = network.graph.nodes().size();
  std::vector<std::vector<float>> lows(count);
  std::vector<std::vector<float>> highs(count);
  for (const cv::Mat3b& photo : photos) {
    const auto values = run_graph(network.graph, weights, to_input(photo, 1, at::kCPU, at::kFloat), false);
    for (size_t i = 0; i < count; ++i) {
      lows[i].push_back(values[i].min().item<float>());
      highs[i].push_back(values[i].max().item<float>());
      if (!std::isfinite(highs[i].back() - lows[i].back()))
        throw Diverged("the network's values are not finite on real photos, so it has no INT8 model");
    }
  }
  std::vector<graph::Range> ranges;
  ranges.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    ranges.push_back({.low = quantile(lows[i], 1 - kPhotosCovered), .high = quantile(highs[i], kPhotosCovered)});
  }
  return ranges;
}

}  // namespace hairline
