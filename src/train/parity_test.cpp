// The graph's three readers must agree: shapes, LibTorch, and the ONNX file as the runtime runs it.

#include <opencv2/core.hpp>

#include "core/testing.h"
#include "graph/fold.h"
#include "graph/onnx_writer.h"
#include "graph/shapes.h"
#include "runtime/model.h"
#include "train/calibration.h"
#include "train/torch_network.h"
#include "zoo/architectures.h"

namespace hairline::graph {
namespace {

cv::Mat3b noise_photo() {
  cv::Mat3b photo(64, 96);
  cv::RNG(1).fill(photo, cv::RNG::UNIFORM, 0, 256);
  return photo;
}

Network with_random_statistics(const Graph& graph) {
  Network network{.graph = graph, .weights = initial_weights(graph, {1})};
  Random random{2};
  for (auto& [name, array] : network.weights) {
    if (array.shape.size() > 1) continue;
    for (float& value : array.values) value += random.uniform(-0.4F, 0.4F);
  }
  return network;
}

/// The root mean square of the runtime's difference from LibTorch, over that of LibTorch's output.
double disagreement(const Network& network, const std::string& onnx) {
  const cv::Mat3b photo = noise_photo();
  const auto values =
      run_graph(network.graph, to_tensors(network.weights, at::kCPU), to_input(photo, 1, at::kCPU, at::kFloat), false);
  const std::vector<cv::Size> sizes = value_sizes(network.graph, photo.size());
  for (size_t i = 0; i < values.size(); ++i) {
    EXPECT_EQ(values[i].sizes().vec(),
              (std::vector<int64_t>{1, network.graph.nodes()[i].channels, sizes[i].height, sizes[i].width}));
  }
  const at::Tensor expected = values[network.graph.outputs()[0]].permute({0, 2, 3, 1}).contiguous();
  double result = 1;
  open_onnx_runtime(onnx, "the test's model")->run(photo, [&](const std::vector<cv::Mat>& outputs) {
    ASSERT_EQ(outputs[0].size(), sizes[network.graph.outputs()[0]]);
    result = cv::norm(outputs[0], cv::Mat(outputs[0].size(), outputs[0].type(), expected.data_ptr()),
                      cv::NORM_L2 | cv::NORM_RELATIVE);
  });
  return result;
}

void expect_agreement(const Graph& graph, double int8_tolerance) {
  const Network network = with_random_statistics(graph);
  const Network folded = fold_batch_norms(network);
  EXPECT_LT(disagreement(network, write_onnx(network, {})), 1e-5);
  EXPECT_LT(disagreement(network, write_onnx(folded, {})), 1e-5);
  EXPECT_LT(disagreement(network, write_onnx(folded, {}, measure_ranges(folded, {noise_photo()}))), int8_tolerance);
}

using Builder = std::function<Value(Graph&, Value)>;

Builder just(const Operation& operation) {
  return [operation](Graph& g, Value x) { return g.add(operation, {x}); };
}

Builder with_other(const Operation& operation, int channels) {
  return [=](Graph& g, Value x) { return g.add(operation, {x, g.add(Conv{"other", channels, {1, 1}}, {x})}); };
}

std::map<std::string, Builder> primitives() {
  std::map<std::string, Builder> all = {
      {"strided conv", just(Conv{"c", 6, {8, 8}, 4})},
      {"grouped conv", just(Conv{.name = "c", .channels = 8, .kernel = {1, 5}, .groups = 4, .bias = true})},
      {"shared conv",
       [](Graph& g, Value x) { return just(Conv{"c", 8, {3, 3}})(g, just(Conv{"c", 8, {3, 3}})(g, x)); }},
      {"batch norm", just(BatchNorm{"n", 1e-3F})},
      {"lone batch norm", [](Graph& g, Value x) { return g.add(Add{}, {x, g.add(BatchNorm{"n"}, {x})}); }},
      {"add", with_other(Add{}, 8)},
      {"multiply by a plane", with_other(Multiply{}, 1)},
      {"multiply by a pool",
       [](Graph& g, Value x) { return g.add(Multiply{}, {x, g.add(GlobalPool{}, {g.add(Activation::kRelu, {x})})}); }},
      {"concat", with_other(Concat{}, 3)},
      {"slice", just(Slice{2, 7})},
      {"softmax", just(Softmax{})},
      {"max pool", just(MaxPool{{5, 2, 2}})},
      {"average pool", just(AveragePool{{3, 2, 1}})},
      {"resize", just(Resize{2})},
      {"depth to space", just(DepthToSpace{2})},
      {"reshape", just(Reshape{4, 128, 96})},
      {"linear", [](Graph& g, Value x) { return g.add(Linear{"l", 8 * 2 * 3, 5}, {g.add(MaxPool{{32, 32}}, {x})}); }}};
  for (int kind = 0; kind <= static_cast<int>(Activation::kHardSwish); ++kind) {
    all["activation " + std::to_string(kind)] = just(static_cast<Activation>(kind));
  }
  return all;
}

}  // namespace

TEST(Parity, EachPrimitive) {
  for (const auto& [name, build] : primitives()) {
    SCOPED_TRACE(name);
    Graph g;
    g.mark_output(
        build(g, g.add(Conv{.name = "first", .channels = 8, .kernel = {3, 3}, .bias = true}, {Graph::kInput})));
    expect_agreement(g, 0.06);
  }
}

TEST(Parity, EachArchitecture) {
  for (const Architecture& architecture : architectures()) {
    SCOPED_TRACE(architecture.name);
    expect_agreement(architecture.graph, 0.1);
  }
}

TEST(ModelFile, AnotherOnnxFileOrANewerFormatIsRefusedByName) {
  const Network network = with_random_statistics(architectures()[0].graph);
  EXPECT_TRUE(refuses([&] { open_model(write_onnx(network, {}), "a.onnx"); }, "a.onnx is not a Hairline model"));
  EXPECT_TRUE(
      refuses([&] { open_model(write_onnx(network, {{"hairline_format", "2"}}), "a.onnx"); }, "model format 2"));
}

}  // namespace hairline::graph
