#pragma once

#include <optional>

#include "zoo/architectures.h"

namespace hairline::zoo {

using graph::Activation;
using graph::Value;

/// Adds layers to a graph, and numbers those that are given no name.
class Layers {
 public:
  Layers(graph::Graph& graph, double width) : graph_(graph), width_(width) {}

  /// What follows is named after `part`, and uses `activation` unless told otherwise.
  void begin(std::string_view part, Activation activation);

  /// Channels as printed in a paper, scaled by the design's width to a multiple of 8.
  [[nodiscard]] int scaled(int channels) const;
  [[nodiscard]] int channels(Value x) const { return graph_.channels(x); }
  Value add(const graph::Operation& operation, const std::vector<Value>& inputs) {
    return graph_.add(operation, inputs);
  }
  std::string name(const std::string& given = "") { return part_ + (given.empty() ? std::to_string(count_++) : given); }

  struct Filter {
    int channels;
    int kernel = 1;
    int stride = 1;
    bool depthwise = false;
  };
  static Filter depthwise(int channels, int kernel, int stride = 1) { return {channels, kernel, stride, true}; }

  Value bare(Value x, Filter filter, const std::string& given = "", bool bias = false);
  Value norm(Value x, const std::string& given = "") { return add(graph::BatchNorm{name(given)}, {x}); }
  Value activate(Value x) { return add(activation_, {x}); }
  /// A convolution and a batch norm.
  Value linear(Value x, Filter filter, const std::string& conv = "", const std::string& batch_norm = "") {
    return norm(bare(x, filter, conv), batch_norm);
  }
  /// The same, and the activation.
  Value conv(Value x, Filter filter, const std::string& conv = "", const std::string& batch_norm = "") {
    return activate(linear(x, filter, conv, batch_norm));
  }

  Value sum(Value a, Value b) { return add(graph::Add{}, {a, b}); }
  Value concat(const std::vector<Value>& values) { return add(graph::Concat{}, values); }
  Value enlarge(Value x) { return add(graph::Resize{2}, {x}); }
  Value halve(Value x) { return add(graph::MaxPool{{2, 2}}, {x}); }

 private:
  graph::Graph& graph_;
  double width_;
  std::string part_;
  Activation activation_ = Activation::kRelu;
  int count_ = 0;
};

/// A backbone's outputs, finest first.
using Features = std::vector<Value>;

/// Spatial pyramid pooling: `x` beside its maxima over 5, 9 and 13 cells.
Value pyramid_pool(Layers& l, Value x);

/// Weights the channels of `x` by what the whole picture holds.
Value attend(Layers& l, Value x, Attention kind);

/// Adds the layer that turns each of `levels` into a YOLO's logits, and marks those as the outputs.
void predict_boxes(Architecture& a, const Design& design, const Features& levels);

}  // namespace hairline::zoo
