#include "graph/onnx_builder.h"

#include <onnx/onnx_pb.h>

#include <set>

#include "graph/graph.h"

namespace hairline::graph {
namespace {

void declare(onnx::ValueInfoProto* info, const std::string& name, int type, int channels) {
  info->set_name(name);
  auto* tensor = info->mutable_type()->mutable_tensor_type();
  tensor->set_elem_type(type);
  for (const std::string& symbol : {std::string("batch"), name + "_height", name + "_width"}) {
    tensor->mutable_shape()->add_dim()->set_dim_param(symbol);
  }
  tensor->mutable_shape()->add_dim()->set_dim_value(channels);
}

constexpr int type_of(float /*unused*/) { return onnx::TensorProto::FLOAT; }
int type_of(cv::hfloat /*unused*/) { return onnx::TensorProto::FLOAT16; }
constexpr int type_of(uint8_t /*unused*/) { return onnx::TensorProto::UINT8; }
constexpr int type_of(int8_t /*unused*/) { return onnx::TensorProto::INT8; }
constexpr int type_of(int32_t /*unused*/) { return onnx::TensorProto::INT32; }
constexpr int type_of(int64_t /*unused*/) { return onnx::TensorProto::INT64; }

}  // namespace

OnnxBuilder::OnnxBuilder() : model_(std::make_unique<onnx::ModelProto>()) {
  model_->set_ir_version(8);
  model_->add_opset_import()->set_version(17);
  model_->set_producer_name("hairline");
  model_->mutable_graph()->set_name("hairline");
}

OnnxBuilder::~OnnxBuilder() = default;

std::string OnnxBuilder::image_input() {
  declare(model_->mutable_graph()->add_input(), "image", onnx::TensorProto::UINT8, 3);
  return "image";
}

void OnnxBuilder::output(const std::string& tensor, const std::string& name, int channels, bool bytes) {
  node("Identity", {tensor});
  model_->mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
  declare(model_->mutable_graph()->add_output(), name, bytes ? onnx::TensorProto::UINT8 : onnx::TensorProto::FLOAT,
          channels);
}

std::string OnnxBuilder::node(const std::string& type, const std::vector<std::string>& inputs,
                              const Attributes& attributes) {
  std::string name = type + "_" + std::to_string(model_->graph().node_size());
  onnx::NodeProto* added = model_->mutable_graph()->add_node();
  added->set_op_type(type);
  added->set_name(name);
  added->add_output(name);
  for (const std::string& input : inputs) added->add_input(input);
  for (const auto& [key, value] : attributes) {
    onnx::AttributeProto* attribute = added->add_attribute();
    attribute->set_name(key);
    attribute->set_type(std::visit(Match{[&](int64_t number) {
                                           attribute->set_i(number);
                                           return onnx::AttributeProto::INT;
                                         },
                                         [&](float number) {
                                           attribute->set_f(number);
                                           return onnx::AttributeProto::FLOAT;
                                         },
                                         [&](const std::string& text) {
                                           attribute->set_s(text);
                                           return onnx::AttributeProto::STRING;
                                         },
                                         [&](const Integers& numbers) {
                                           attribute->mutable_ints()->Add(numbers.begin(), numbers.end());
                                           return onnx::AttributeProto::INTS;
                                         }},
                                   value));
  }
  return name;
}

template <class T>
std::string OnnxBuilder::constant(const Integers& shape, const std::vector<T>& values) {
  onnx::TensorProto* tensor = model_->mutable_graph()->add_initializer();
  tensor->set_name("constant_" + std::to_string(model_->graph().initializer_size()));
  tensor->set_data_type(type_of(T{}));
  tensor->mutable_dims()->Add(shape.begin(), shape.end());
  tensor->set_raw_data(std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
  return tensor->name();
}

template std::string OnnxBuilder::constant(const Integers&, const std::vector<float>&);
template std::string OnnxBuilder::constant(const Integers&, const std::vector<cv::hfloat>&);
template std::string OnnxBuilder::constant(const Integers&, const std::vector<uint8_t>&);
template std::string OnnxBuilder::constant(const Integers&, const std::vector<int8_t>&);
template std::string OnnxBuilder::constant(const Integers&, const std::vector<int32_t>&);
template std::string OnnxBuilder::constant(const Integers&, const std::vector<int64_t>&);

std::string OnnxBuilder::serialise(const std::map<std::string, std::string>& metadata) {
  // Drops the nodes that nothing reads, since a runtime may run them all the same.
  std::set<std::string> wanted;
  for (const auto& output : model_->graph().output()) wanted.insert(output.name());
  auto* nodes = model_->mutable_graph()->mutable_node();
  for (int i = nodes->size() - 1; i >= 0; --i) {
    if (wanted.contains(nodes->at(i).output(0))) {
      wanted.insert(nodes->at(i).input().begin(), nodes->at(i).input().end());
    } else {
      nodes->DeleteSubrange(i, 1);
    }
  }
  for (const auto& [key, value] : metadata) {
    auto* entry = model_->add_metadata_props();
    entry->set_key(key);
    entry->set_value(value);
  }
  return model_->SerializeAsString();
}

}  // namespace hairline::graph
