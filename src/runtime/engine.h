#pragma once

#include <functional>
#include <map>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.h"

namespace hairline {

/// Runs one network. `run` uses the calling thread alone and may be called from many at once: one stream for each core
/// is faster than all cores on one stream.
class Engine {
 public:
  /// Each output as rows and columns of float channels, valid during the call only.
  using Reader = std::function<void(const std::vector<cv::Mat>& outputs)>;

  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual void run(const cv::Mat3b& image, const Reader& read) const = 0;
  /// Runs images of one size, and reads their outputs in order.
  virtual void run_batch(const std::vector<cv::Mat3b>& images, const Reader& read) const {
    for (const cv::Mat3b& image : images) run(image, read);
  }
  /// How many pixels a batch should hold to keep the device busy. A processor does best with one image at a time.
  [[nodiscard]] virtual size_t batch_pixels() const { return 0; }
  [[nodiscard]] virtual std::map<std::string, std::string> metadata() const = 0;
  /// The library, its version and the device.
  [[nodiscard]] virtual std::string name() const = 0;
};

/// An output for a `Reader`. With more channels than OpenCV allows, as many classes need, they run along each row.
inline cv::Mat output_mat(int64_t rows, int64_t columns, int64_t channels, float* values) {
  const cv::Mat flat(static_cast<int>(rows), static_cast<int>(columns * channels), CV_32F, values);
  return channels <= CV_CN_MAX ? flat.reshape(static_cast<int>(channels)) : flat;
}

/// `origin` names the model in errors.
std::unique_ptr<Engine> open_onnx_runtime(std::string_view onnx, const std::string& origin, Device device = {});

}  // namespace hairline
