#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/options.h"

namespace hairline {

/// Where a network runs.
struct Device {
  enum Kind : uint8_t { kCpu, kCuda, kTensorRt };

  Kind kind = kCpu;
  int index = 0;  ///< Which GPU.
};

/// `cpu`, `cuda` or `tensorrt`; a GPU's number may follow, as in `cuda:1`.
Device parse_device(std::string_view text);
std::string to_string(Device device);

/// Declares `model` and `device`, which every job that runs a network takes.
void add_model_options(OptionList& list, std::string& model, Device& device);

/// One of ONNX Runtime's execution providers, with its settings.
struct Provider {
  std::string name;
  std::map<std::string, std::string> settings;
};

inline constexpr std::string_view kCudaProvider = "CUDAExecutionProvider";
inline constexpr std::string_view kTensorRtProvider = "TensorrtExecutionProvider";

/// The GPU providers that run a model on `device`, in order of preference. Throws, saying what to install, unless all
/// are among those `available`. TensorRT keeps its engines in the user's cache, in a folder named `cache_key`.
std::vector<Provider> choose_providers(Device device, const std::vector<std::string>& available,
                                       const std::string& cache_key);

/// The error for a provider that is built in but does not start.
Error device_failure(Device device, std::string_view cause);

}  // namespace hairline
