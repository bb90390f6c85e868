#include "runtime/device.h"

#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "core/units.h"

namespace hairline {
namespace {

const std::vector<std::string> kNames = {"cpu", "cuda", "tensorrt"};

fs::path engine_cache(const std::string& key) {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "hairline"), {"HOME", ".cache/hairline"}}) {
    const char* root = std::getenv(variable);
    if (root == nullptr || *root == '\0') continue;
    fs::path folder = fs::path(root) / below / "tensorrt" / key;
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw Error("cannot create {} for TensorRT's engines: {}; set XDG_CACHE_HOME", folder, error.message());
    return folder;
  }
  throw Error("TensorRT needs a folder for its engines; set XDG_CACHE_HOME");
}

}  // namespace

Device parse_device(std::string_view text) {
  const size_t colon = text.find(':');
  const auto name = std::ranges::find(kNames, lower_case(text.substr(0, colon)));
  if (name == kNames.end()) throw Error("unknown device '{}'; {}", text, suggest(text, kNames));
  return {.kind = static_cast<Device::Kind>(name - kNames.begin()),
          .index = colon == std::string_view::npos ? 0 : cvRound(parse_in_range(text.substr(colon + 1), 0, 63))};
}

std::string to_string(Device device) { return kNames[device.kind]; }

void add_model_options(OptionList& list, std::string& model, Device& device) {
  list.text("model", model, "A built-in model's name, or an .onnx file");
  list.add({"device", "TEXT [cpu]", "cpu, cuda or tensorrt; cuda:1 is the second GPU",
            [&device](const std::string& value) { device = parse_device(value); }});
}

std::vector<Provider> choose_providers(Device device, const std::vector<std::string>& available,
                                       const std::string& cache_key) {
  std::vector<Provider> providers;
  if (device.kind == Device::kTensorRt) providers.push_back({.name = std::string(kTensorRtProvider)});
  if (device.kind != Device::kCpu) {  // It also takes the operations that TensorRT lacks.
    // The default search times every algorithm again for each new size of picture.
    providers.push_back({std::string(kCudaProvider), {{"cudnn_conv_algo_search", "HEURISTIC"}}});
  }
  for (Provider& provider : providers) {
    provider.settings["device_id"] = std::to_string(device.index);
    if (std::ranges::count(available, provider.name) > 0) continue;
    throw Error(
        "the device {} is missing: this ONNX Runtime has no {}; install a GPU build of ONNX Runtime, and build "
        "Hairline with -DHAIRLINE_ONNXRUNTIME_ROOT=<its folder>",
        to_string(device), provider.name);
  }
  if (device.kind == Device::kTensorRt) {
    providers[0].settings.insert({{"trt_fp16_enable", "1"},
                                  {"trt_engine_cache_enable", "1"},
                                  {"trt_timing_cache_enable", "1"},
                                  {"trt_engine_cache_path", engine_cache(cache_key).string()}});
  }
  return providers;
}

Error device_failure(Device device, std::string_view cause) {
  return Error("the device {} does not start; install the NVIDIA driver and the {} that ONNX Runtime was built for: {}",
               to_string(device), device.kind == Device::kTensorRt ? "CUDA, cuDNN and TensorRT" : "CUDA and cuDNN",
               cause.substr(0, cause.find('\n')));
}

}  // namespace hairline
