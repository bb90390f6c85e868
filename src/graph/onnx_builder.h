#pragma once

#include <map>
#include <memory>
#include <opencv2/core/base.hpp>
#include <string>
#include <variant>
#include <vector>

namespace onnx {
class ModelProto;
}

namespace hairline::graph {

/// Assembles an ONNX file (IR 8, opset 17) from named tensors, and keeps Protocol Buffers out of other files.
class OnnxBuilder {
 public:
  using Integers = std::vector<int64_t>;
  using Attributes = std::map<std::string, std::variant<int64_t, float, std::string, Integers>>;

  OnnxBuilder();
  OnnxBuilder(const OnnxBuilder&) = delete;
  OnnxBuilder& operator=(const OnnxBuilder&) = delete;
  ~OnnxBuilder();

  /// Declares the bytes `image`, [batch, height, width, 3], and returns that name.
  std::string image_input();
  /// Declares `tensor` as the output `name`, [batch, rows, columns, channels].
  void output(const std::string& tensor, const std::string& name, int channels, bool bytes);

  /// These return the name of the tensor that they make.
  std::string node(const std::string& type, const std::vector<std::string>& inputs, const Attributes& attributes = {});
  template <class T>
  std::string constant(const Integers& shape, const std::vector<T>& values);
  template <class T>
  std::string scalar(T value) {
    return constant<T>({}, {value});
  }
  template <class T>
  std::string list(const std::vector<T>& values) {
    return constant<T>({std::ssize(values)}, values);
  }

  std::string serialise(const std::map<std::string, std::string>& metadata);

 private:
  std::unique_ptr<onnx::ModelProto> model_;
};

}  // namespace hairline::graph
