#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <opencv2/core/mat.hpp>

#include "graph/weights.h"
#include "train/hardware.h"

namespace hairline {

using Tensors = std::map<std::string, at::Tensor>;

inline at::ScalarType scalar_type(const Hardware& hardware) {
  return hardware.precision == "bf16" ? at::kBFloat16 : at::kFloat;
}

/// Four-dimensional arrays are laid out channels-last, as the fast convolution kernels want them.
Tensors to_tensors(const graph::Weights& weights, at::Device device);
graph::Weights to_weights(const Tensors& tensors);

/// The network's input for `count` photos stacked one below the other.
at::Tensor to_input(const cv::Mat3b& photos, int count, at::Device device, at::ScalarType precision);

/// Runs a graph on LibTorch in the precision of `input`, and gives every node's value. With `training`, batch norms
/// that are being learned use the batch's statistics and update their running ones in `weights`.
std::vector<at::Tensor> run_graph(const graph::Graph& graph, const Tensors& weights, const at::Tensor& input,
                                  bool training);

/// The same, giving the outputs alone.
std::vector<at::Tensor> outputs_of(const graph::Graph& graph, const Tensors& weights, const at::Tensor& input,
                                   bool training);

}  // namespace hairline
