#include "graph/shapes.h"

#include <algorithm>

#include "core/error.h"

namespace hairline::graph {

std::vector<cv::Size> value_sizes(const Graph& graph, cv::Size size) {
  std::vector<cv::Size> sizes;
  for (const Node& node : graph.nodes()) {
    const cv::Size in = node.inputs.empty() ? size : sizes[node.inputs[0]];
    const auto require = [&](bool holds, cv::Size result) {
      if (!holds)
        throw Error("node {} of the network does not fit an input of {} x {}", sizes.size(), size.width, size.height);
      return result;
    };
    const auto slide = [&](cv::Size kernel, int stride, cv::Size padding) {
      const cv::Size room = in + padding * 2 - kernel;
      return require(room.width >= 0 && room.height >= 0, room / stride + cv::Size(1, 1));
    };
    const auto pool = [&](const Window& op) { return slide({op.size, op.size}, op.stride, {op.padding, op.padding}); };
    const auto broadcast = [](int a, int b) { return a == b || std::min(a, b) == 1; };
    const auto elements = [&] { return graph.channels(node.inputs[0]) * in.area(); };
    sizes.push_back(std::visit(
        Match{[&](const Conv& op) { return slide(op.kernel, op.stride, op.padding()); },
              [&](const MaxPool& op) { return pool(op); }, [&](const AveragePool& op) { return pool(op); },
              [](const GlobalPool&) { return cv::Size(1, 1); }, [&](const Resize& op) { return in * op.factor; },
              [&](const DepthToSpace& op) { return in * op.block; },
              [&](const Reshape& op) {
                return require(elements() == op.channels * op.height * op.width, {op.width, op.height});
              },
              [&](const Linear& op) { return require(elements() == op.features, {1, 1}); },
              [&](const Multiply&) {
                const cv::Size other = sizes[node.inputs[1]];
                return require(broadcast(in.width, other.width) && broadcast(in.height, other.height),
                               {std::max(in.width, other.width), std::max(in.height, other.height)});
              },
              [&](const auto&) {
                return require(std::ranges::all_of(node.inputs, [&](Value input) { return sizes[input] == in; }), in);
              }},
        node.operation));
  }
  return sizes;
}

int64_t count_flops(const Graph& graph, cv::Size size) {
  const std::vector<cv::Size> sizes = value_sizes(graph, size);
  int64_t multiply_adds = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Node& node = graph.nodes()[i];
    if (const auto* conv = std::get_if<Conv>(&node.operation)) {
      multiply_adds += int64_t{sizes[i].area()} * conv->channels * conv->kernel.area() *
                       (graph.channels(node.inputs[0]) / conv->groups);
    } else if (const auto* linear = std::get_if<Linear>(&node.operation)) {
      multiply_adds += int64_t{linear->features} * linear->channels;
    }
  }
  return 2 * multiply_adds;
}

}  // namespace hairline::graph
