#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <string>
#include <variant>
#include <vector>

/// A network as data. Every value is a batch of [channels, height, width]; height and width follow from the input's.
/// Operations that name their parameters share them by using the same name.
namespace hairline::graph {

/// Bytes in blue, green, red order, seen by the network as (byte - kInputZero) * kInputScale.
struct Input {};
inline constexpr int kInputZero = 128;
inline constexpr float kInputScale = 1.F / 64;

/// Turns the input into what a backbone trained elsewhere expects: red, green and blue from 0 to 1, standardised.
struct Recolour {
  std::array<float, 3> mean;
  std::array<float, 3> deviation;

  /// Channel `c` of the result is `gain(c)` times the input's channel `2 - c`, plus `offset(c)`.
  [[nodiscard]] float gain(size_t c) const { return 1 / (255 * kInputScale * deviation.at(c)); }
  [[nodiscard]] float offset(size_t c) const { return (kInputZero / 255.F - mean.at(c)) / deviation.at(c); }
};

struct Conv {
  std::string name;
  int channels;
  cv::Size kernel;
  int stride = 1;
  int groups = 1;
  bool bias = false;

  /// Zeros on each side, such that the output is the input divided by the stride.
  [[nodiscard]] cv::Size padding() const { return {(kernel.width - stride + 1) / 2, (kernel.height - stride + 1) / 2}; }
};
struct BatchNorm {
  std::string name;
  float epsilon = 1e-5F;
};
enum class Activation : uint8_t { kRelu, kRelu6, kLeakyRelu, kSigmoid, kSilu, kMish, kHardSigmoid, kHardSwish };
inline constexpr float kLeakySlope = 0.1F;
struct Add {};
/// Either factor may have a size of 1 where the other has more.
struct Multiply {};
/// Along channels, as are Slice and Softmax.
struct Concat {};
struct Slice {
  int begin;
  int end;
};
struct Softmax {};
struct Window {
  int size;
  int stride;
  int padding = 0;
};
struct MaxPool : Window {};
/// Padding does not count towards the mean.
struct AveragePool : Window {};
struct GlobalPool {};
/// Nearest-neighbour enlargement.
struct Resize {
  int factor;
};
/// Channel `c * block^2 + y * block + x` becomes position (x, y) of each block in channel `c`.
struct DepthToSpace {
  int block;
};
/// For values whose size does not depend on the input's, such as those after GlobalPool.
struct Reshape {
  int channels;
  int height;
  int width;
};
/// From all `features` of a value to [channels, 1, 1].
struct Linear {
  std::string name;
  int features;
  int channels;
};

using Operation = std::variant<Input, Recolour, Conv, BatchNorm, Activation, Add, Multiply, Concat, Slice, Softmax,
                               MaxPool, AveragePool, GlobalPool, Resize, DepthToSpace, Reshape, Linear>;

/// The position of a node in its graph, standing for what that node computes.
using Value = int;

struct Node {
  Operation operation;
  std::vector<Value> inputs;
  int channels;
};

class Graph {
 public:
  static constexpr Value kInput = 0;

  Graph() : Graph(3) {}
  explicit Graph(int input_channels) : nodes_{{Input{}, {}, input_channels}} {}

  /// Throws where the channels of `inputs` do not suit the operation.
  Value add(Operation operation, std::vector<Value> inputs);
  void mark_output(Value value) { outputs_.push_back(value); }

  /// Each node comes after its inputs.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Value>& outputs() const { return outputs_; }
  [[nodiscard]] int channels(Value value) const { return nodes_.at(value).channels; }
  /// For each value, how many nodes and outputs read it.
  [[nodiscard]] std::vector<int> reader_counts() const;

 private:
  std::vector<Node> nodes_;
  std::vector<Value> outputs_;
};

/// Builds a visitor of operations from lambdas.
template <class... Cases>
struct Match : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Match(Cases...) -> Match<Cases...>;

}  // namespace hairline::graph
