#include "graph/weights.h"

#include <numeric>
#include <span>

#include "core/error.h"

namespace hairline::graph {
namespace {

Array filled(int channels, float value) { return {{channels}, std::vector(channels, value)}; }

/// He's initialisation. Filters that read the photo start with a sum of zero: they then answer to local contrast, which
/// is all that a hairline has, instead of spending their range on brightness.
Array random_filters(std::vector<int64_t> shape, bool zero_sum, Random& random) {
  const int64_t fan_in = std::reduce(shape.begin() + 1, shape.end(), int64_t{1}, std::multiplies());
  std::vector<float> values(shape[0] * fan_in);
  for (float& value : values) value = random.normal(std::sqrt(2.F / static_cast<float>(fan_in)));
  for (int64_t i = 0; zero_sum && i < shape[0]; ++i) {
    const std::span filter(values.begin() + i * fan_in, fan_in);
    const float mean = std::reduce(filter.begin(), filter.end()) / static_cast<float>(fan_in);
    for (float& value : filter) value -= mean;
  }
  return {std::move(shape), std::move(values)};
}

}  // namespace

bool is_learned(const std::string& name) { return name.ends_with(".weight") || name.ends_with(".bias"); }

Weights initial_weights(const Graph& graph, Random random) {
  Weights weights;
  for (const Node& node : graph.nodes()) {
    std::visit(Match{[&](const Conv& op) {
                       const int depth = graph.channels(node.inputs[0]) / op.groups;
                       weights[op.name + ".weight"] =
                           random_filters({op.channels, depth, op.kernel.height, op.kernel.width},
                                          node.inputs[0] == Graph::kInput, random);
                       if (op.bias) weights[op.name + ".bias"] = filled(op.channels, 0);
                     },
                     [&](const BatchNorm& op) {
                       for (const char* one : {".weight", ".running_var"})
                         weights[op.name + one] = filled(node.channels, 1);
                       for (const char* zero : {".bias", ".running_mean"})
                         weights[op.name + zero] = filled(node.channels, 0);
                     },
                     [&](const Linear& op) {
                       weights[op.name + ".weight"] = random_filters({op.channels, op.features}, false, random);
                       weights[op.name + ".bias"] = filled(op.channels, 0);
                     },
                     [](const auto&) {}},
               node.operation);
  }
  return weights;
}

int64_t count_parameters(const Graph& graph) {
  int64_t count = 0;
  for (const auto& [name, array] : initial_weights(graph, {0}))
    count += is_learned(name) ? std::ssize(array.values) : 0;
  return count;
}

void check_weights(const Graph& graph, const Weights& weights) {
  for (const auto& [name, array] : initial_weights(graph, {0})) {
    const auto found = weights.find(name);
    if (found == weights.end() || found->second.shape != array.shape) {
      throw Error("the weights do not fit the architecture: '{}' is missing or has another shape", name);
    }
  }
}

}  // namespace hairline::graph
