#pragma once

#include <chrono>
#include <memory>

#include "media/orientation.h"

struct AVFrame;

namespace hairline {

/// A picture as its decoder left it. Converting it is left to whichever core wants it. Copies share their pixels.
struct VideoFrame {
  std::shared_ptr<const AVFrame> picture;
  Orientation orientation{1};
  double pixel_aspect = 1;
  size_t index = 0;  ///< From 0. Frames that were damaged or dropped count too.
  double time_s = 0;
  std::chrono::steady_clock::time_point received;  ///< When its decoding began.

  /// Upright, with square pixels.
  [[nodiscard]] cv::Size size() const;
  [[nodiscard]] cv::Mat3b colour() const;
  /// Its brightness as stored, before any rotation. Valid while the frame lives.
  [[nodiscard]] cv::Mat1b luma() const;
};

}  // namespace hairline
