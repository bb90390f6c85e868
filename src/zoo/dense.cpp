#include "zoo/networks.h"

namespace hairline::zoo {
namespace {

using graph::Graph;

Value conv_norm(Graph& g, Value x, const std::string& name, int channels, int kernel, int stride = 1) {
  x = g.add(graph::Conv{name + ".conv", channels, {kernel, kernel}, stride}, {x});
  return g.add(graph::BatchNorm{name + ".norm"}, {x});
}

Value conv_relu(Graph& g, Value x, const std::string& name, int channels, int kernel, int stride = 1) {
  return g.add(Activation::kRelu, {conv_norm(g, x, name, channels, kernel, stride)});
}

Value residual(Graph& g, Value x, const std::string& name) {
  const Value inner = conv_relu(g, x, name + ".0", g.channels(x), 3);
  return g.add(Activation::kRelu, {g.add(graph::Add{}, {x, conv_norm(g, inner, name + ".1", g.channels(x), 3)})});
}

Value add_enlarged(Graph& g, Value fine, Value coarse) {
  return g.add(graph::Add{}, {fine, g.add(graph::Resize{2}, {coarse})});
}

}  // namespace

/// A U-shaped network of plain 3x3 convolutions, which integer kernels run at their best. It never works at full
/// resolution: the stem reads 8x8 pixels at once, and the head writes 4x4.
Architecture dense(double size) {
  const int base = std::max(1, cvRound(size));
  Graph g;
  const Value at4 = conv_relu(g, Graph::kInput, "stem", 2 * base, 8, Architecture::kCell);
  const Value at8 = conv_relu(g, conv_relu(g, at4, "down8", 4 * base, 3, 2), "body8", 4 * base, 3);
  const Value at16 = residual(g, conv_relu(g, at8, "down16", 4 * base, 3, 2), "body16");
  const Value at32 = residual(g, residual(g, conv_relu(g, at16, "down32", 6 * base, 3, 2), "body32"), "context32");

  Value x = conv_relu(g, at32, "up32", 4 * base, 1);
  x = conv_relu(g, add_enlarged(g, at16, x), "up16", 4 * base, 3);
  x = conv_relu(g, add_enlarged(g, at8, x), "up8", 2 * base, 3);
  x = conv_relu(g, add_enlarged(g, at4, x), "up4", 16, 3);
  g.mark_output(g.add(
      graph::Conv{
          .name = "head", .channels = Architecture::kCell * Architecture::kCell, .kernel = {1, 1}, .bias = true},
      {x}));
  return {.graph = g};
}

}  // namespace hairline::zoo
