#include <onnxruntime_cxx_api.h>

#include <array>

#include "core/error.h"
#include "runtime/engine.h"

namespace hairline {
namespace {

Ort::Env& environment() {
  static Ort::Env env = [] {
    Ort::Env created(ORT_LOGGING_LEVEL_FATAL, "hairline");
    created.DisableTelemetryEvents();
    return created;
  }();
  return env;
}

Ort::Session open_session(std::string_view onnx) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.DisableMemPattern();  // It keeps a block for every input size that it meets.
  options.DisableCpuMemArena();
  return {environment(), onnx.data(), onnx.size(), options};
}

class OnnxRuntime final : public Engine {
 public:
  explicit OnnxRuntime(std::string_view onnx)
      : session_(open_session(onnx)), output_names_(session_.GetOutputNames()) {}

  void run(const cv::Mat3b& image, const Reader& read) const override {
    const cv::Mat3b packed = image.isContinuous() ? image : image.clone();
    const std::array<int64_t, 4> shape{1, packed.rows, packed.cols, 3};
    const Ort::Value input = Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault),
                                                      packed.data, packed.total() * 3, shape.data(), shape.size());
    const char* input_name = "image";
    std::vector<const char*> names;
    names.reserve(output_names_.size());
    for (const std::string& name : output_names_) names.push_back(name.c_str());
    std::vector<Ort::Value> results =
        session_.Run(Ort::RunOptions(), &input_name, &input, 1, names.data(), names.size());

    std::vector<cv::Mat> outputs;
    for (Ort::Value& result : results) {
      const auto info = result.GetTensorTypeAndShapeInfo();
      const std::vector<int64_t> sizes = info.GetShape();
      if (sizes.size() != 4 || info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
        throw Error("the model's output is not floats of [batch, rows, columns, channels]");
      }
      outputs.emplace_back(static_cast<int>(sizes[1]), static_cast<int>(sizes[2]), CV_32FC(static_cast<int>(sizes[3])),
                           result.GetTensorMutableData<float>());
    }
    read(outputs);
  }

  [[nodiscard]] std::map<std::string, std::string> metadata() const override {
    const Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata source = session_.GetModelMetadata();
    std::map<std::string, std::string> entries;
    for (const auto& key : source.GetCustomMetadataMapKeysAllocated(allocator)) {
      entries[key.get()] = source.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    }
    return entries;
  }

  [[nodiscard]] std::string name() const override { return "ONNX Runtime " + Ort::GetVersionString(); }

 private:
  mutable Ort::Session session_;  // Run is documented as safe from several threads, but is not const.
  std::vector<std::string> output_names_;
};

}  // namespace

std::unique_ptr<Engine> open_onnx_runtime(std::string_view onnx, const std::string& origin) {
  try {
    return std::make_unique<OnnxRuntime>(onnx);
  } catch (const Ort::Exception& error) {
    const std::string_view cause = error.what();
    throw Error("{} is not a usable ONNX model: {}", origin, cause.substr(0, cause.find('\n')));
  }
}

}  // namespace hairline
