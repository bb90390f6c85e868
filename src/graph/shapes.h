#pragma once

#include "graph/graph.h"

namespace hairline::graph {

/// The width and height of every value for an input of `size`. Throws where two inputs of a node do not fit.
std::vector<cv::Size> value_sizes(const Graph& graph, cv::Size size);

/// Twice the multiply-adds of the convolutions and linear layers.
int64_t count_flops(const Graph& graph, cv::Size size);

}  // namespace hairline::graph
