#include "runtime/device.h"

#include "core/testing.h"

namespace hairline {
namespace {

const std::vector<std::string> kGpuBuild = {"TensorrtExecutionProvider", "CUDAExecutionProvider",
                                            "CPUExecutionProvider"};

TEST(Device, EachTakesOnlyItsOwnProviders) {
  EXPECT_TRUE(choose_providers(parse_device("cpu"), kGpuBuild, "key").empty());
  const std::vector<Provider> cuda = choose_providers(parse_device("CUDA:1"), kGpuBuild, "key");
  ASSERT_EQ(cuda.size(), 1);
  EXPECT_EQ(cuda[0].name, "CUDAExecutionProvider");
  EXPECT_EQ(cuda[0].settings.at("device_id"), "1");
}

TEST(Device, TensorRtRunsAtHalfPrecisionAndKeepsItsEngines) {
  const Scratch scratch;
  setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1);
  const std::vector<Provider> providers = choose_providers(parse_device("tensorrt"), kGpuBuild, "key");
  unsetenv("XDG_CACHE_HOME");
  ASSERT_EQ(providers.size(), 2);
  EXPECT_EQ(providers[0].name, "TensorrtExecutionProvider");
  EXPECT_EQ(providers[1].name, "CUDAExecutionProvider");
  EXPECT_EQ(providers[0].settings.at("trt_fp16_enable"), "1");
  EXPECT_EQ(providers[0].settings.at("trt_engine_cache_enable"), "1");
  EXPECT_TRUE(
      fs::equivalent(providers[0].settings.at("trt_engine_cache_path"), scratch / "cache/hairline/tensorrt/key"));
}

TEST(Device, AMissingProviderIsAnErrorAndNotAFallback) {
  const auto choose = [](const char* device, const std::vector<std::string>& available) {
    return [=] { choose_providers(parse_device(device), available, "key"); };
  };
  EXPECT_TRUE(refuses(choose("cuda", {"CPUExecutionProvider"}), "install a GPU build of ONNX Runtime"));
  EXPECT_TRUE(refuses(choose("tensorrt", {"CUDAExecutionProvider"}), "has no TensorrtExecutionProvider"));
  EXPECT_TRUE(refuses(choose("tensort", kGpuBuild), "did you mean 'tensorrt'?"));
}

}  // namespace
}  // namespace hairline
