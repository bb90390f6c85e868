#include <onnxruntime_cxx_api.h>

#include <array>
#include <opencv2/core.hpp>

#include "core/files.h"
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

void append_provider(Ort::SessionOptions& options, const Provider& provider) {
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : provider.settings) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  // Through the C API, since the C++ wrappers of these are newer than the builds that a Jetson can get.
  const auto configured = [&]<class Settings>(OrtStatus* (*create)(Settings**), auto update, auto release) {
    Settings* created = nullptr;
    Ort::ThrowOnError(create(&created));
    std::unique_ptr<Settings, decltype(release)> settings(created, release);
    Ort::ThrowOnError(update(created, keys.data(), values.data(), keys.size()));
    return settings;
  };
  const OrtApi& api = Ort::GetApi();
  if (provider.name == kTensorRtProvider) {
    options.AppendExecutionProvider_TensorRT_V2(*configured(
        api.CreateTensorRTProviderOptions, api.UpdateTensorRTProviderOptions, api.ReleaseTensorRTProviderOptions));
  } else {
    options.AppendExecutionProvider_CUDA_V2(
        *configured(api.CreateCUDAProviderOptions, api.UpdateCUDAProviderOptions, api.ReleaseCUDAProviderOptions));
  }
}

Ort::Session open_session(std::string_view onnx, const std::string& origin, Device device) {
  const Ort::Env& env = environment();  // Providers log to it as they load.
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.DisableMemPattern();  // It keeps a block for every input size that it meets.
  options.DisableCpuMemArena();
  Ort::Session session(nullptr);
  try {  // On the processor first, so that a bad file is not blamed on the GPU.
    session = Ort::Session(env, onnx.data(), onnx.size(), options);
  } catch (const Ort::Exception& error) {
    const std::string_view cause = error.what();
    throw Error("{} is not a usable ONNX model: {}", origin, cause.substr(0, cause.find('\n')));
  }
  if (device.kind == Device::kCpu) return session;

  const std::string cache_key = fingerprint(std::string(onnx) + Ort::GetVersionString());
  try {
    for (const Provider& provider : choose_providers(device, Ort::GetAvailableProviders(), cache_key)) {
      append_provider(options, provider);
    }
    return {env, onnx.data(), onnx.size(), options};
  } catch (const Ort::Exception& error) {
    throw device_failure(device, error.what());
  }
}

/// The part of a result that belongs to one of the `count` items of its batch.
cv::Mat output_of(Ort::Value& result, int64_t item, int64_t count) {
  const auto info = result.GetTensorTypeAndShapeInfo();
  const std::vector<int64_t> sizes = info.GetShape();
  if (sizes.size() == 4 && sizes[0] == count) {
    const int64_t start = item * sizes[1] * sizes[2] * sizes[3];
    if (info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
      return output_mat(sizes[1], sizes[2], sizes[3], result.GetTensorMutableData<float>() + start);
    if (info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8 && sizes[3] <= CV_CN_MAX) {
      return {static_cast<int>(sizes[1]), static_cast<int>(sizes[2]), CV_8UC(static_cast<int>(sizes[3])),
              result.GetTensorMutableData<uchar>() + start};
    }
  }
  throw Error("the model's output is not floats or bytes of [batch, rows, columns, channels]");
}

class OnnxRuntime final : public Engine {
 public:
  OnnxRuntime(std::string_view onnx, const std::string& origin, Device device)
      : device_(device), session_(open_session(onnx, origin, device)), output_names_(session_.GetOutputNames()) {}

  void run(const cv::Mat3b& image, const Reader& read) const override {
    run_stacked(image.isContinuous() ? image : image.clone(), 1, read);
  }

  void run_batch(const std::vector<cv::Mat3b>& images, const Reader& read) const override {
    if (images.size() == 1) return run(images[0], read);
    cv::Mat3b stacked;
    cv::vconcat(images, stacked);
    run_stacked(stacked, std::ssize(images), read);
  }

  /// Sixteen tiles of 416 px. Each thread's call has a CUDA stream of its own, so one's copying overlaps another's
  /// work.
  [[nodiscard]] size_t batch_pixels() const override { return device_.kind == Device::kCpu ? 0 : 16 * 416 * 416; }

  [[nodiscard]] std::map<std::string, std::string> metadata() const override {
    const Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata source = session_.GetModelMetadata();
    std::map<std::string, std::string> entries;
    for (const auto& key : source.GetCustomMetadataMapKeysAllocated(allocator)) {
      entries[key.get()] = source.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    }
    return entries;
  }

  [[nodiscard]] std::string name() const override {
    return std::format("ONNX Runtime {} on {}", Ort::GetVersionString(), to_string(device_));
  }

 private:
  /// Images one above the other lie in memory as a batch does.
  void run_stacked(const cv::Mat3b& stacked, int64_t count, const Reader& read) const {
    const std::array<int64_t, 4> shape{count, stacked.rows / count, stacked.cols, 3};
    const Ort::Value input = Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault),
                                                      stacked.data, stacked.total() * 3, shape.data(), shape.size());
    const char* input_name = "image";
    std::vector<const char*> names;
    names.reserve(output_names_.size());
    for (const std::string& name : output_names_) names.push_back(name.c_str());
    std::vector<Ort::Value> results =
        session_.Run(Ort::RunOptions(), &input_name, &input, 1, names.data(), names.size());
    for (int64_t item = 0; item < count; ++item) {
      std::vector<cv::Mat> outputs;
      outputs.reserve(results.size());
      for (Ort::Value& result : results) outputs.push_back(output_of(result, item, count));
      read(outputs);
    }
  }

  Device device_;
  mutable Ort::Session session_;  // Run is documented as safe from several threads, but is not const.
  std::vector<std::string> output_names_;
};

}  // namespace

std::unique_ptr<Engine> open_onnx_runtime(std::string_view onnx, const std::string& origin, Device device) {
  return std::make_unique<OnnxRuntime>(onnx, origin, device);
}

}  // namespace hairline
