#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/error.h"

namespace hairline {

/// Writes H.264 in an MP4 that plays up to its last second even if the program is killed.
class VideoWriter {
 public:
  /// Pictures are brought to `size`, or to the largest of its shape that encoders and players take.
  VideoWriter(const fs::path& file, cv::Size size, double frame_rate);
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  ~VideoWriter();

  void write(const cv::Mat3b& picture, double time_s);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hairline
