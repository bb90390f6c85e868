#include "graph/onnx_writer.h"

#include <algorithm>

#include "graph/onnx_builder.h"

namespace hairline::graph {
namespace {

using Integers = OnnxBuilder::Integers;
using Names = std::vector<std::string>;

constexpr int64_t kFloatType = 1;  // As ONNX numbers them.
constexpr int64_t kHalfType = 10;
constexpr int kRun = 4;

/// Whether an operation only moves or picks values, so that its bytes keep their meaning.
bool keeps_scale(const Operation& operation) {
  return std::holds_alternative<Resize>(operation) || std::holds_alternative<MaxPool>(operation) ||
         std::holds_alternative<Slice>(operation) || std::holds_alternative<Reshape>(operation) ||
         std::holds_alternative<DepthToSpace>(operation);
}

/// The values that stay unquantised because their only reader is a clamp, which quantising its result does for free.
std::vector<bool> find_clamped(const Graph& graph) {
  const std::vector<int> readers = graph.reader_counts();
  std::vector<bool> clamped(readers.size());
  for (const Node& node : graph.nodes()) {
    const auto* kind = std::get_if<Activation>(&node.operation);
    if (kind != nullptr && (*kind == Activation::kRelu || *kind == Activation::kRelu6)) {
      clamped[node.inputs[0]] = readers[node.inputs[0]] == 1 && !keeps_scale(graph.nodes()[node.inputs[0]].operation);
    }
  }
  return clamped;
}

class Writer {
 public:
  Writer(const Network& network, const std::vector<Range>& ranges, bool half)
      : network_(network), ranges_(ranges), half_(half) {}

  std::string write(const std::map<std::string, std::string>& metadata) {
    const Graph& graph = network_.graph;
    std::vector<bool> unquantised = find_clamped(graph);
    for (const Value output : graph.outputs())
      unquantised[output] = int8() && ranges_.at(output).low == ranges_.at(output).high;
    Names tensors;
    for (const Node& node : graph.nodes()) {
      const size_t index = tensors.size();
      Names inputs;
      for (const Value input : node.inputs) inputs.push_back(tensors[input]);
      if (int8() && index > 0) input_scale_ = scales_[node.inputs[0]].scale;
      tensors.push_back(std::visit([&](const auto& operation) { return emit(operation, inputs); }, node.operation));
      if (!int8() || index == 0) continue;
      scales_.push_back(keeps_scale(node.operation) ? scales_[node.inputs[0]] : byte_scale(ranges_.at(index)));
      if (unquantised[index]) continue;
      const bool is_bytes = std::holds_alternative<Resize>(node.operation);
      const std::string bytes = is_bytes ? tensors.back() : rescale("QuantizeLinear", tensors.back(), scales_.back());
      tensors.back() = rescale("DequantizeLinear", bytes, scales_.back());
      bytes_of_[tensors.back()] = bytes;
    }
    for (size_t i = 0; i < graph.outputs().size(); ++i) {
      const Value output = graph.outputs()[i];
      if (half_) tensors[output] = onnx_.node("Cast", {tensors[output]}, {{"to", kFloatType}});
      const bool bytes = int8() && ranges_[output].low == kByteLogits.low && ranges_[output].high == kByteLogits.high;
      onnx_.output(onnx_.node("Transpose", {bytes ? bytes_of_.at(tensors[output]) : tensors[output]},
                              {{"perm", Integers{0, 2, 3, 1}}}),
                   "output" + std::to_string(i), graph.channels(output), bytes);
    }
    return onnx_.serialise(metadata);
  }

 private:
  [[nodiscard]] bool int8() const { return !ranges_.empty(); }

  std::string rescale(const std::string& type, const std::string& tensor, ByteScale scale) {
    return onnx_.node(type, {tensor, onnx_.scalar(scale.scale), onnx_.scalar(scale.zero)});
  }

  std::string reals(const Integers& shape, const std::vector<float>& values) {
    if (!half_) return onnx_.constant(shape, values);
    return onnx_.constant(shape, std::vector<cv::hfloat>(values.begin(), values.end()));
  }
  std::string real(float value) { return reals({}, {value}); }

  std::string array(const std::string& name) {
    const Array& found = network_.weights.at(name);
    return reals(found.shape, found.values);
  }

  /// The input, filters and bias of a convolution or linear layer. INT8 filters read `run` pixels as one.
  Names operands(const std::string& input, const std::string& name, bool has_bias, int run = 1) {
    Names names{input};
    if (!int8()) {
      names.push_back(array(name + ".weight"));
      if (has_bias) names.push_back(array(name + ".bias"));
      return names;
    }
    const Array& filters = network_.weights.at(name + ".weight");
    auto [plain, scales] = quantise_filters(filters);
    Integers shape = filters.shape;
    const int64_t depth = shape[1];
    const int64_t taps = std::ssize(plain) / shape[0] / depth;
    shape[1] *= run;
    shape.back() /= run;
    std::vector<int8_t> values(plain.size());
    for (int64_t i = 0; i < std::ssize(plain); ++i) {
      const int64_t channel = i % run * depth + i / taps % depth;
      values[i / (depth * taps) * depth * taps + channel * (taps / run) + i % taps / run] = plain[i];
    }
    const OnnxBuilder::Attributes per_channel{{"axis", int64_t{0}}};
    names.push_back(
        onnx_.node("DequantizeLinear",
                   {onnx_.constant(shape, values), onnx_.list(scales), onnx_.list(std::vector<int8_t>(scales.size()))},
                   per_channel));
    if (!has_bias) return names;
    std::vector<int32_t> bias;
    for (size_t c = 0; c < scales.size(); ++c) {
      scales[c] *= input_scale_;
      const float steps = network_.weights.at(name + ".bias").values[c] / scales[c];
      bias.push_back(static_cast<int32_t>(std::lround(std::clamp(steps, -2e9F, 2e9F))));
    }
    names.push_back(onnx_.node("DequantizeLinear", {onnx_.list(bias), onnx_.list(scales)}, per_channel));
    return names;
  }

  static OnnxBuilder::Attributes window(cv::Size kernel, int stride, cv::Size padding) {
    return {{"kernel_shape", Integers{kernel.height, kernel.width}},
            {"strides", Integers{stride, stride}},
            {"pads", Integers{padding.height, padding.width, padding.height, padding.width}}};
  }
  std::string pool(const std::string& type, const Window& op, const Names& in) {
    return onnx_.node(type, in, window({op.size, op.size}, op.stride, {op.padding, op.padding}));
  }

  std::string emit(const Input& /*op*/, const Names& /*in*/) {
    const auto planes = [&](const std::string& x) {
      return onnx_.node("Transpose", {x}, {{"perm", Integers{0, 3, 1, 2}}});
    };
    scales_.push_back({kInputScale, kInputZero});
    if (int8()) {
      const std::string bytes = planes(onnx_.image_input());
      photo_ = rescale("DequantizeLinear", bytes, scales_[0]);
      bytes_of_[photo_] = bytes;
      return photo_;
    }
    // The cast comes first, since that is all that TensorRT does with bytes.
    const std::string floats =
        planes(onnx_.node("Cast", {onnx_.image_input()}, {{"to", half_ ? kHalfType : kFloatType}}));
    return onnx_.node("Mul", {onnx_.node("Sub", {floats, real(kInputZero)}), real(kInputScale)});
  }
  std::string emit(const Recolour& op, const Names& in) {
    return onnx_.node("Conv", {in[0], reals({3, 3, 1, 1}, {0, 0, op.gain(0), 0, op.gain(1), 0, op.gain(2), 0, 0}),
                               reals({3}, {op.offset(0), op.offset(1), op.offset(2)})});
  }
  /// ONNX Runtime's fast integer kernel wants channels in fours, and the photo has three. Read as runs of four pixels
  /// it has twelve, with the same sums and no bytes moved but for the padding. That saves a fifth of the dense
  /// network's time.
  std::string emit_on_runs(const Conv& op) {
    const cv::Size padding = op.padding();
    const int64_t side = int64_t{3} * padding.width;
    std::string x = onnx_.node("Reshape", {"image", onnx_.list(Integers{0, 0, -1})});
    x = onnx_.node("Pad", {x, onnx_.list(Integers{0, 0, side, 0, 0, side}), onnx_.scalar<uint8_t>(kInputZero)});
    x = onnx_.node("Transpose", {onnx_.node("Reshape", {x, onnx_.list(Integers{0, 0, -1, 3 * kRun})})},
                   {{"perm", Integers{0, 3, 1, 2}}});
    auto attributes = window({op.kernel.width / kRun, op.kernel.height}, 1, {0, padding.height});
    attributes["strides"] = Integers{kRun, 1};
    return onnx_.node("Conv", operands(rescale("DequantizeLinear", x, scales_[0]), op.name, op.bias, kRun), attributes);
  }
  std::string emit(const Conv& op, const Names& in) {
    if (int8() && in[0] == photo_ && op.stride == kRun && op.kernel.width % kRun == 0 && op.groups == 1)
      return emit_on_runs(op);
    auto attributes = window(op.kernel, op.stride, op.padding());
    attributes["group"] = int64_t{op.groups};
    return onnx_.node("Conv", operands(in[0], op.name, op.bias), attributes);
  }
  std::string emit(const BatchNorm& op, Names in) {
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) in.push_back(array(op.name + part));
    return onnx_.node("BatchNormalization", in, {{"epsilon", op.epsilon}});
  }
  std::string emit(Activation op, const Names& in) {
    switch (op) {
      case Activation::kRelu:
        return onnx_.node("Relu", in);
      case Activation::kRelu6:
        return onnx_.node("Clip", {in[0], real(0), real(6)});
      case Activation::kLeakyRelu:
        return onnx_.node("LeakyRelu", in, {{"alpha", kLeakySlope}});
      case Activation::kSigmoid:
        return onnx_.node("Sigmoid", in);
      case Activation::kSilu:
        return onnx_.node("Mul", {in[0], onnx_.node("Sigmoid", in)});
      case Activation::kMish:
        return onnx_.node("Mul", {in[0], onnx_.node("Tanh", {onnx_.node("Softplus", in)})});
      case Activation::kHardSigmoid:
        return onnx_.node("HardSigmoid", in, {{"alpha", 1.F / 6}});
      case Activation::kHardSwish:
        break;
    }
    return onnx_.node("HardSwish", in);
  }
  std::string emit(const Add& /*op*/, const Names& in) { return onnx_.node("Add", in); }
  std::string emit(const Multiply& /*op*/, const Names& in) { return onnx_.node("Mul", in); }
  std::string emit(const Concat& /*op*/, const Names& in) { return onnx_.node("Concat", in, {{"axis", int64_t{1}}}); }
  std::string emit(const Slice& op, const Names& in) {
    return onnx_.node("Slice",
                      {in[0], onnx_.list(Integers{op.begin}), onnx_.list(Integers{op.end}), onnx_.list(Integers{1})});
  }
  std::string emit(const Softmax& /*op*/, const Names& in) { return onnx_.node("Softmax", in, {{"axis", int64_t{1}}}); }
  std::string emit(const MaxPool& op, const Names& in) { return pool("MaxPool", op, in); }
  std::string emit(const AveragePool& op, const Names& in) { return pool("AveragePool", op, in); }
  std::string emit(const GlobalPool& /*op*/, const Names& in) { return onnx_.node("GlobalAveragePool", in); }
  /// ONNX Runtime's Resize moves bytes one by one, a ninth of the whole network's time. Gather moves whole pixels.
  std::string repeat_pixels(const std::string& bytes, int64_t factor) {
    std::string x = onnx_.node("Transpose", {bytes}, {{"perm", Integers{0, 2, 3, 1}}});
    const std::string shape = onnx_.node("Shape", {x});
    for (const int64_t axis : {2, 1}) {
      const std::string length =
          onnx_.node("Mul", {onnx_.node("Gather", {shape, onnx_.scalar(axis)}), onnx_.scalar(factor)});
      const std::string positions = onnx_.node("Range", {onnx_.scalar<int64_t>(0), length, onnx_.scalar<int64_t>(1)});
      x = onnx_.node("Gather", {x, onnx_.node("Div", {positions, onnx_.scalar(factor)})}, {{"axis", axis}});
    }
    return onnx_.node("Transpose", {x}, {{"perm", Integers{0, 3, 1, 2}}});
  }
  std::string emit(const Resize& op, const Names& in) {
    if (int8()) return repeat_pixels(bytes_of_.at(in[0]), op.factor);
    const auto factor = static_cast<float>(op.factor);
    return onnx_.node(
        "Resize", {in[0], "", onnx_.list<float>({1, 1, factor, factor})},
        {{"mode", "nearest"}, {"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
  }
  std::string emit(const DepthToSpace& op, const Names& in) {
    return onnx_.node("DepthToSpace", in, {{"blocksize", int64_t{op.block}}, {"mode", "CRD"}});
  }
  std::string emit(const Reshape& op, const Names& in) {
    return onnx_.node("Reshape", {in[0], onnx_.list(Integers{0, op.channels, op.height, op.width})});
  }
  std::string emit(const Linear& op, const Names& in) {
    const std::string product =
        onnx_.node("Gemm", operands(onnx_.node("Flatten", in), op.name, true), {{"transB", int64_t{1}}});
    return emit(Reshape{op.channels, 1, 1}, {product});
  }

  const Network& network_;
  const std::vector<Range>& ranges_;
  bool half_;
  OnnxBuilder onnx_;
  std::string photo_;  ///< The dequantised input.
  std::vector<ByteScale> scales_;
  std::map<std::string, std::string> bytes_of_;  ///< For each dequantised tensor.
  float input_scale_ = 1;                        ///< Of the node being written.
};

}  // namespace

std::string write_onnx(const Network& network, const std::map<std::string, std::string>& metadata,
                       const std::vector<Range>& ranges) {
  return Writer(network, ranges, false).write(metadata);
}

std::string write_half_onnx(const Network& network, const std::map<std::string, std::string>& metadata) {
  return Writer(network, {}, true).write(metadata);
}

}  // namespace hairline::graph
