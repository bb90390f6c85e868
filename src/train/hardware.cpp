#include "train/hardware.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include <opencv2/core/utility.hpp>

#include "core/error.h"

namespace hairline {
namespace {

bool processor_has_bf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

}  // namespace

Hardware resolve(Hardware hardware) {
  const bool cuda = hardware.device.starts_with("cuda");
  if (!cuda && hardware.device != "cpu")
    throw UsageError("unknown device '{}'; choose cpu, cuda or cuda:N", hardware.device);
  if (cuda && !at::hasCUDA()) {
    throw Error(
        "no CUDA device: it needs an NVIDIA driver and a build against PyTorch with CUDA (see docs/training.md)");
  }
  if (hardware.precision == "auto") hardware.precision = cuda || processor_has_bf16() ? "bf16" : "f32";
  if (hardware.threads == 0) hardware.threads = cv::getNumberOfCPUs();
  at::set_num_threads(hardware.threads);
  if (cuda) at::globalContext().lazyInitDevice(at::kCUDA);
  return hardware;
}

}  // namespace hairline
