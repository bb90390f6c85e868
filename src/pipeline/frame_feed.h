#pragma once

#include "media/live_source.h"
#include "pipeline/detect_job.h"

namespace hairline {

/// The frames to detect in, up to the options' time limit: every one of a file, or the newest of a live source.
class FrameFeed {
 public:
  /// `progress` is told while waiting too, so that a silent source can be stopped. Throws `UnreadablePhoto`.
  FrameFeed(const std::string& input, const DetectOptions& options, Progress progress);

  std::optional<VideoFrame> next();

  [[nodiscard]] double frame_rate() const { return frame_rate_; }
  [[nodiscard]] size_t reconnections() const { return live_ ? live_->reconnections() : 0; }
  /// Why some of it could not be read; empty otherwise.
  [[nodiscard]] std::string problem() const { return live_ ? live_->failure() : file_->damage(); }

 private:
  std::optional<VideoFrame> next_live();

  double limit_s_;
  Progress progress_;
  std::optional<VideoReader> file_;
  std::optional<LiveSource> live_;
  size_t expected_ = 0;
  size_t given_ = 0;
  double frame_rate_ = 30;  // For a live source, only a hint to the encoder: frames carry their own times.
  std::optional<std::chrono::steady_clock::time_point> first_;
};

}  // namespace hairline
