#include "graph/graph.h"

#include <algorithm>

#include "core/error.h"

namespace hairline::graph {

Value Graph::add(Operation operation, std::vector<Value> inputs) {
  const int first = channels(inputs.at(0));
  const auto require = [&](bool holds, int result) {
    if (!holds) throw Error("node {} of the network cannot take an input of {} channels", nodes_.size(), first);
    return result;
  };
  const int result = std::visit(
      Match{
          [&](const Conv& op) { return require(first % op.groups == 0 && op.channels % op.groups == 0, op.channels); },
          [&](const Add&) { return require(first == channels(inputs.at(1)), first); },
          [&](const Multiply&) {
            const int second = channels(inputs.at(1));
            return require(first == second || std::min(first, second) == 1, std::max(first, second));
          },
          [&](const Concat&) {
            int sum = 0;
            for (const Value input : inputs) sum += channels(input);
            return sum;
          },
          [&](const Slice& op) {
            return require(0 <= op.begin && op.begin < op.end && op.end <= first, op.end - op.begin);
          },
          [&](const DepthToSpace& op) {
            return require(first % (op.block * op.block) == 0, first / (op.block * op.block));
          },
          [](const Reshape& op) { return op.channels; }, [](const Linear& op) { return op.channels; },
          [&](const auto&) { return first; }},
      operation);
  nodes_.push_back({std::move(operation), std::move(inputs), result});
  return static_cast<Value>(nodes_.size() - 1);
}

std::vector<int> Graph::reader_counts() const {
  std::vector<int> counts(nodes_.size());
  for (const Node& node : nodes_) {
    for (const Value input : node.inputs) ++counts[input];
  }
  for (const Value output : outputs_) ++counts[output];
  return counts;
}

}  // namespace hairline::graph
