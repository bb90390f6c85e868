#pragma once

#include <map>

#include "core/random.h"
#include "graph/graph.h"

namespace hairline::graph {

struct Array {
  std::vector<int64_t> shape;
  std::vector<float> values;

  bool operator==(const Array&) const = default;
};

/// By PyTorch's names and layouts: `<name>.weight`, `.bias`, `.running_mean` and `.running_var`.
using Weights = std::map<std::string, Array>;

struct Network {
  Graph graph;
  Weights weights;
};

/// Whether an array is learned by gradient, rather than a running statistic.
bool is_learned(const std::string& name);

/// The name and shape of every array that `graph` needs.
std::map<std::string, std::vector<int64_t>> weight_shapes(const Graph& graph);

/// Every array that `graph` needs, ready for training from scratch.
Weights initial_weights(const Graph& graph, Random random);

int64_t count_parameters(const Graph& graph);

/// Throws unless `weights` holds every array that `graph` needs, in the right shape.
void check_weights(const Graph& graph, const Weights& weights);

}  // namespace hairline::graph
