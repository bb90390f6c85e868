#include "graph/fold.h"

#include <algorithm>
#include <functional>
#include <optional>

namespace hairline::graph {
namespace {

/// The merged arrays take both names, since a shared convolution may meet a different batch norm at each use.
Conv with_norm(const Conv& conv, const BatchNorm& norm, Weights& weights) {
  Conv merged = conv;
  merged.name += "+" + norm.name;
  merged.bias = true;
  if (weights.empty()) return merged;
  Array& filters = weights[merged.name + ".weight"] = weights.at(conv.name + ".weight");
  Array& bias = weights[merged.name + ".bias"] = weights.at(norm.name + ".bias");
  const size_t filter_size = filters.values.size() / conv.channels;
  for (int c = 0; c < conv.channels; ++c) {
    const auto of = [&](const std::string& name) { return weights.at(name).values[c]; };
    const float gain = of(norm.name + ".weight") / std::sqrt(of(norm.name + ".running_var") + norm.epsilon);
    for (size_t i = 0; i < filter_size; ++i) filters.values[c * filter_size + i] *= gain;
    bias.values[c] += gain * ((conv.bias ? of(conv.name + ".bias") : 0) - of(norm.name + ".running_mean"));
  }
  return merged;
}

Conv with_branch(const Conv& conv, const Conv& pointwise, Weights& weights) {
  Conv merged = conv;
  merged.name += "+" + pointwise.name;
  if (weights.empty()) return merged;
  for (const auto& [part, taps] : {std::pair(".weight", conv.kernel.area()), std::pair(".bias", 1)}) {
    std::vector<float>& sum = (weights[merged.name + part] = weights.at(conv.name + part)).values;
    const std::vector<float>& added = weights.at(pointwise.name + part).values;
    for (size_t i = 0; i < added.size(); ++i) sum[i * taps + taps / 2] += added[i];
  }
  return merged;
}

/// Given a node whose inputs are all convolutions that it alone reads, one convolution that does the work of them all.
using Merge = std::function<std::optional<Conv>(const Operation& reader, const std::vector<Conv>& convs)>;

Graph merge_convs(const Graph& graph, const Merge& merge) {
  std::vector<Node> nodes = graph.nodes();
  const std::vector<int> readers = graph.reader_counts();
  std::vector<bool> dropped(nodes.size());
  for (Node& node : nodes) {
    std::vector<Conv> convs;
    for (const Value input : node.inputs) {
      const auto* conv = std::get_if<Conv>(&nodes[input].operation);
      if (conv != nullptr && readers[input] == 1 && nodes[input].inputs == nodes[node.inputs[0]].inputs) {
        convs.push_back(*conv);
      }
    }
    const auto merged =
        !convs.empty() && convs.size() == node.inputs.size() ? merge(node.operation, convs) : std::nullopt;
    if (!merged) continue;
    for (const Value input : node.inputs) dropped[input] = true;
    node = {*merged, nodes[node.inputs[0]].inputs, node.channels};
  }
  Graph result(graph.channels(Graph::kInput));
  std::vector<Value> moved_to(nodes.size(), Graph::kInput);
  for (size_t i = 1; i < nodes.size(); ++i) {
    for (Value& input : nodes[i].inputs) input = moved_to[input];
    if (!dropped[i]) moved_to[i] = result.add(nodes[i].operation, nodes[i].inputs);
  }
  for (const Value output : graph.outputs()) result.mark_output(moved_to[output]);
  return result;
}

}  // namespace

Network fold(const Network& network) {
  Network folded = network;
  folded.graph = merge_convs(folded.graph, [&](const Operation& reader, const std::vector<Conv>& convs) {
    const auto* norm = std::get_if<BatchNorm>(&reader);
    return norm != nullptr ? std::optional(with_norm(convs[0], *norm, folded.weights)) : std::nullopt;
  });
  folded.graph = merge_convs(folded.graph, [&](const Operation& reader, const std::vector<Conv>& convs) {
    const auto plain = [](const Conv& conv) {
      return conv.bias && conv.stride == 1 && conv.groups == 1 && conv.kernel.area() % 2 == 1;
    };
    const bool fits =
        std::holds_alternative<Add>(reader) && std::ranges::all_of(convs, plain) && convs[1].kernel.area() == 1;
    return fits ? std::optional(with_branch(convs[0], convs[1], folded.weights)) : std::nullopt;
  });
  const auto needed = weight_shapes(folded.graph);
  std::erase_if(folded.weights, [&](const auto& entry) { return !needed.contains(entry.first); });
  return folded;
}

}  // namespace hairline::graph
