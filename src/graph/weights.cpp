#include "graph/weights.h"

#include <numeric>
#include <span>

#include "core/error.h"

namespace hairline::graph {
namespace {

using Shape = std::vector<int64_t>;

Array filled(int channels, float value) { return {{channels}, std::vector(channels, value)}; }

/// Calls `filters(name, shape, reads_photo)` and `vector(name, channels, initial_value)` for the arrays of each node.
void for_each_array(const Graph& graph, const auto& filters, const auto& vector) {
  for (const Node& node : graph.nodes()) {
    std::visit(Match{[&](const Conv& op) {
                       const int depth = graph.channels(node.inputs[0]) / op.groups;
                       filters(op.name + ".weight", Shape{op.channels, depth, op.kernel.height, op.kernel.width},
                               node.inputs[0] == Graph::kInput);
                       if (op.bias) vector(op.name + ".bias", op.channels, 0.F);
                     },
                     [&](const BatchNorm& op) {
                       for (const char* one : {".weight", ".running_var"}) vector(op.name + one, node.channels, 1.F);
                       for (const char* zero : {".bias", ".running_mean"}) vector(op.name + zero, node.channels, 0.F);
                     },
                     [&](const Linear& op) {
                       filters(op.name + ".weight", Shape{op.channels, op.features}, false);
                       vector(op.name + ".bias", op.channels, 0.F);
                     },
                     [](const auto&) {}},
               node.operation);
  }
}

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

std::map<std::string, Shape> weight_shapes(const Graph& graph) {
  std::map<std::string, Shape> shapes;
  for_each_array(
      graph, [&](const std::string& name, const Shape& shape, bool) { shapes[name] = shape; },
      [&](const std::string& name, int channels, float) { shapes[name] = {channels}; });
  return shapes;
}

Weights initial_weights(const Graph& graph, Random random) {
  Weights weights;
  for_each_array(
      graph,
      [&](const std::string& name, const Shape& shape, bool reads_photo) {
        weights[name] = random_filters(shape, reads_photo, random);
      },
      [&](const std::string& name, int channels, float value) { weights[name] = filled(channels, value); });
  return weights;
}

int64_t count_parameters(const Graph& graph) {
  int64_t count = 0;
  for (const auto& [name, shape] : weight_shapes(graph)) {
    if (is_learned(name)) count += std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
  }
  return count;
}

void check_weights(const Graph& graph, const Weights& weights) {
  for (const auto& [name, shape] : weight_shapes(graph)) {
    const auto found = weights.find(name);
    if (found == weights.end() || found->second.shape != shape) {
      throw Error("the weights do not fit the architecture: '{}' is missing or has another shape", name);
    }
  }
}

}  // namespace hairline::graph
