#include "graph/fold.h"

namespace hairline::graph {
namespace {

/// The merged arrays take both names, since a shared convolution may meet a different batch norm at each use.
Conv merge(Conv conv, const BatchNorm& norm, Weights& weights) {
  Array filters = weights.at(conv.name + ".weight");
  Array bias = weights.at(norm.name + ".bias");
  const size_t filter_size = filters.values.size() / conv.channels;
  for (int c = 0; c < conv.channels; ++c) {
    const auto of = [&](const std::string& name) { return weights.at(name).values[c]; };
    const float gain = of(norm.name + ".weight") / std::sqrt(of(norm.name + ".running_var") + norm.epsilon);
    for (size_t i = 0; i < filter_size; ++i) filters.values[c * filter_size + i] *= gain;
    bias.values[c] += gain * ((conv.bias ? of(conv.name + ".bias") : 0) - of(norm.name + ".running_mean"));
  }
  conv.name += "+" + norm.name;
  conv.bias = true;
  weights[conv.name + ".weight"] = std::move(filters);
  weights[conv.name + ".bias"] = std::move(bias);
  return conv;
}

}  // namespace

Network fold_batch_norms(const Network& network) {
  const std::vector<Node>& nodes = network.graph.nodes();
  const std::vector<int> readers = network.graph.reader_counts();
  std::vector<const BatchNorm*> norm_after(nodes.size());
  for (const Node& node : nodes) {
    const auto* norm = std::get_if<BatchNorm>(&node.operation);
    if (norm != nullptr && readers[node.inputs[0]] == 1 &&
        std::holds_alternative<Conv>(nodes[node.inputs[0]].operation)) {
      norm_after[node.inputs[0]] = norm;
    }
  }

  Network folded{.graph = {}, .weights = network.weights};
  std::vector<Value> moved_to(nodes.size(), Graph::kInput);
  for (size_t i = 1; i < nodes.size(); ++i) {
    Node node = nodes[i];
    const bool merged_away = norm_after[node.inputs[0]] != nullptr;
    for (Value& input : node.inputs) input = moved_to[input];
    if (norm_after[i] != nullptr)
      node.operation = merge(std::get<Conv>(node.operation), *norm_after[i], folded.weights);
    moved_to[i] = merged_away ? node.inputs[0] : folded.graph.add(node.operation, node.inputs);
  }
  for (const Value output : network.graph.outputs()) folded.graph.mark_output(moved_to[output]);
  const Weights needed = initial_weights(folded.graph, {0});
  std::erase_if(folded.weights, [&](const auto& entry) { return !needed.contains(entry.first); });
  return folded;
}

}  // namespace hairline::graph
