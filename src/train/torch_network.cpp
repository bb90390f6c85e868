#include "train/torch_network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/hardsigmoid.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/mish.h>
#include <ATen/ops/pixel_shuffle.h>
#include <ATen/ops/relu6.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_nearest2d.h>

namespace hairline {
namespace {

using namespace graph;  // NOLINT(google-build-using-namespace): this file names every operation.

at::Tensor activate(Activation kind, const at::Tensor& x) {
  switch (kind) {
    case Activation::kRelu:
      return x.relu();
    case Activation::kRelu6:
      return at::relu6(x);
    case Activation::kLeakyRelu:
      return at::leaky_relu(x, kLeakySlope);
    case Activation::kSigmoid:
      return x.sigmoid();
    case Activation::kSilu:
      return at::silu(x);
    case Activation::kMish:
      return at::mish(x);
    case Activation::kHardSigmoid:
      return at::hardsigmoid(x);
    case Activation::kHardSwish:
      break;
  }
  return at::hardswish(x);
}

at::Tensor apply(const Operation& operation, const std::vector<at::Tensor>& in, const Tensors& weights, bool training) {
  constexpr double kMomentum = 0.05;
  const at::Tensor& x = in[0];
  const auto cast = [&](const std::string& name) { return weights.at(name).to(x.scalar_type()); };
  return std::visit(
      Match{[&](const Input&) { return x; },
            [&](const Recolour& op) {
              const auto each = [&](float (Recolour::*of)(size_t) const) {
                return at::tensor({(op.*of)(0), (op.*of)(1), (op.*of)(2)}).to(x.options()).view({3, 1, 1});
              };
              return x.flip(1).mul_(each(&Recolour::gain)).add_(each(&Recolour::offset));
            },
            [&](const Conv& op) {
              return at::conv2d(x, cast(op.name + ".weight"), op.bias ? cast(op.name + ".bias") : at::Tensor(),
                                op.stride, {op.padding().height, op.padding().width}, 1, op.groups);
            },
            [&](const BatchNorm& op) {
              const auto part = [&](const char* suffix) { return weights.at(op.name + suffix); };
              return at::batch_norm(x, part(".weight"), part(".bias"), part(".running_mean"), part(".running_var"),
                                    training && part(".weight").requires_grad(), kMomentum, op.epsilon, true);
            },
            [&](Activation kind) { return activate(kind, x); }, [&](const Add&) { return x + in[1]; },
            [&](const Multiply&) { return x * in[1]; }, [&](const Concat&) { return at::cat(in, 1); },
            [&](const Slice& op) { return x.slice(1, op.begin, op.end); }, [&](const Softmax&) { return x.softmax(1); },
            [&](const MaxPool& op) { return at::max_pool2d(x, op.size, op.stride, op.padding); },
            [&](const AveragePool& op) { return at::avg_pool2d(x, op.size, op.stride, op.padding, false, false); },
            [&](const GlobalPool&) { return x.mean({2, 3}, true); },
            [&](const Resize& op) { return at::upsample_nearest2d(x, {x.size(2) * op.factor, x.size(3) * op.factor}); },
            [&](const DepthToSpace& op) { return at::pixel_shuffle(x, op.block); },
            [&](const Reshape& op) { return x.reshape({x.size(0), op.channels, op.height, op.width}); },
            [&](const Linear& op) {
              return at::linear(x.flatten(1), cast(op.name + ".weight"), cast(op.name + ".bias"))
                  .view({-1, op.channels, 1, 1});
            }},
      operation);
}

}  // namespace

Tensors to_tensors(const Weights& weights, at::Device device) {
  Tensors tensors;
  for (const auto& [name, array] : weights) {
    const auto layout = array.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    tensors[name] = at::tensor(at::ArrayRef(array.values), at::kFloat).view(array.shape).clone(layout).to(device);
  }
  return tensors;
}

Weights to_weights(const Tensors& tensors) {
  Weights weights;
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    const float* values = plain.const_data_ptr<float>();
    weights[name] = {.shape = plain.sizes().vec(), .values = {values, values + plain.numel()}};
  }
  return weights;
}

at::Tensor to_input(const cv::Mat3b& photos, int count, at::Device device, at::ScalarType precision) {
  const at::Tensor bytes = at::from_blob(photos.data, {count, photos.rows / count, photos.cols, 3}, at::kByte);
  return bytes.to(device).to(precision).sub_(kInputZero).mul_(kInputScale).permute({0, 3, 1, 2});
}

std::vector<at::Tensor> run_graph(const Graph& graph, const Tensors& weights, const at::Tensor& input, bool training) {
  std::vector<at::Tensor> values;
  for (const Node& node : graph.nodes()) {
    std::vector<at::Tensor> inputs;
    inputs.reserve(node.inputs.size());
    for (const Value value : node.inputs) inputs.push_back(values[value]);
    values.push_back(inputs.empty() ? input : apply(node.operation, inputs, weights, training));
  }
  return values;
}

std::vector<at::Tensor> outputs_of(const Graph& graph, const Tensors& weights, const at::Tensor& input, bool training) {
  const std::vector<at::Tensor> values = run_graph(graph, weights, input, training);
  std::vector<at::Tensor> outputs;
  for (const Value output : graph.outputs()) outputs.push_back(values[output]);
  return outputs;
}

}  // namespace hairline
