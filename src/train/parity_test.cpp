// The graph's three readers must agree: shapes, LibTorch, and the ONNX file as the runtime runs it.

#include <opencv2/core.hpp>

#include "core/testing.h"
#include "graph/fold.h"
#include "graph/onnx_writer.h"
#include "graph/safetensors.h"
#include "graph/shapes.h"
#include "runtime/model.h"
#include "train/box_loss.h"
#include "train/calibration.h"
#include "train/torch_network.h"
#include "train/transfer.h"
#include "train/two_stage_loss.h"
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
  double result = 0;
  open_onnx_runtime(onnx, "the test's model")->run(photo, [&](const std::vector<cv::Mat>& outputs) {
    ASSERT_EQ(outputs.size(), network.graph.outputs().size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      const at::Tensor expected = values[network.graph.outputs()[i]].permute({0, 2, 3, 1}).contiguous();
      ASSERT_EQ(outputs[i].size(), sizes[network.graph.outputs()[i]]);
      const cv::Mat same(outputs[i].size(), outputs[i].type(), expected.data_ptr());
      ASSERT_TRUE(cv::checkRange(same) && cv::checkRange(outputs[i]));
      result = std::max(result, cv::norm(outputs[i], same, cv::NORM_L2 | cv::NORM_RELATIVE));
    }
  });
  return result;
}

void expect_agreement(const Graph& graph, double int8_tolerance) {
  const Network network = with_random_statistics(graph);
  const Network folded = fold(network);
  EXPECT_LT(disagreement(network, write_onnx(network, {})), 1e-5);
  EXPECT_LT(disagreement(network, write_onnx(folded, {})), 1e-5);
  EXPECT_LT(disagreement(network, write_half_onnx(folded, {})), 1e-2);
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
      {"stem", [](Graph& g, Value) { return g.add(Conv{"c", 16, {8, 8}, 4}, {Graph::kInput}); }},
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
      {"recolour",
       [](Graph& g, Value) { return g.add(Recolour{{0.4F, 0.5F, 0.6F}, {0.2F, 0.3F, 0.4F}}, {Graph::kInput}); }},
      {"two branches",
       [](Graph& g, Value x) {
         const Value wide = g.add(BatchNorm{"m"}, {g.add(Conv{"a", 4, {3, 3}}, {x})});
         return g.add(Add{}, {wide, g.add(BatchNorm{"n"}, {g.add(Conv{"b", 4, {1, 1}}, {x})})});
       }},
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

TEST(Parity, EachDenseArchitecture) {
  for (const char* name : {"dense", "dense-wide"}) {
    SCOPED_TRACE(name);
    expect_agreement(build({.name = name}).graph, 0.1);
  }
}

TEST(Parity, EachBoxModelAtFullSizeRunsBackwardAndAgreesWithItsExport) {
  std::vector<Design> designs;
  for (const Listing& listing : architectures()) designs.push_back({.name = listing.name, .classes = 2});
  for (const Attention other : {Attention::kNone, Attention::kSe, Attention::kSk})
    designs.push_back({.name = "improved-yolov4", .attention = other});
  for (const Design& design : designs) {
    SCOPED_TRACE(design.name);
    const Architecture architecture = build(design);
    if (architecture.head == Head::kDense) continue;
    Tensors weights = to_tensors(starting_weights(design, 1), at::kCPU);
    const at::Tensor input = to_input(noise_photo(), 1, at::kCPU, at::kFloat);
    for (auto& [name, weight] : weights) weight.requires_grad_(is_learned(name));
    const auto outputs = outputs_of(architecture.graph, weights, input, true);
    const ModelInfo info{.head = architecture.head,
                         .classes = std::vector<std::string>(design.classes),
                         .boxes = {.strides = architecture.strides,
                                   .anchors = architecture.second_stage
                                                  ? proposal_anchors()
                                                  : std::vector(3 * architecture.strides.size(), cv::Size2f(30, 20))}};
    const std::vector<std::vector<Box>> truth = {{{{10, 10, 40, 30}}}};
    (architecture.second_stage ? two_stage_loss(architecture, info, weights, outputs, {96, 64}, truth, {1})
                               : yolo_loss(info, {}, outputs, {96, 64}, truth))
        .backward();
    for (auto& [name, weight] : weights) {
      ASSERT_TRUE(!is_learned(name) || (weight.grad().defined() && weight.grad().isfinite().all().item<bool>()))
          << name;
    }
    const Network network{architecture.graph, to_weights(weights)};
    EXPECT_LT(disagreement(network, write_onnx(fold(network), {})), 1e-4);
  }
}

// Faster R-CNN has no model file to look into, so bench/backbones.py leaves timm's weights and features for this test.
TEST(Parity, ResNetGivesTheFeaturesOfTimm) {
  const char* file = std::getenv("HAIRLINE_TIMM_RESNET");
  if (file == nullptr) GTEST_SKIP() << "bench/backbones.py runs it";
  Checkpoint start{.design = {.name = "faster-rcnn"}, .weights = starting_weights({.name = "faster-rcnn"}, 1)};
  transfer_from_timm(start, file);
  const Tensors timm = to_tensors(from_safetensors(read_file(file), file).arrays, at::kCPU);
  const Architecture architecture = build(start.design);
  const auto values = run_graph(architecture.graph, to_tensors(start.weights, at::kCPU),
                                timm.at("bgr").sub(kInputZero).mul(kInputScale), false);
  for (size_t i = 0; i < architecture.features.size(); ++i) {
    const auto gap =
        values[architecture.features[i]].sub(timm.at(std::format("feature{}", i))).abs().max().item<float>();
    std::cout << "Feature " << i << " differs by " << gap << '\n';
    EXPECT_LT(gap, 1e-4);
  }
}

TEST(ModelFile, AnotherOnnxFileOrANewerFormatIsRefusedByName) {
  const Network network = with_random_statistics(build({}).graph);
  EXPECT_TRUE(refuses([&] { open_model(write_onnx(network, {}), "a.onnx"); }, "a.onnx is not a Hairline model"));
  EXPECT_TRUE(
      refuses([&] { open_model(write_onnx(network, {{"hairline_format", "2"}}), "a.onnx"); }, "model format 2"));
}

}  // namespace hairline::graph
