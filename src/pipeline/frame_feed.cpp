#include "pipeline/frame_feed.h"

#include "core/parallel.h"

namespace hairline {

FrameFeed::FrameFeed(const std::string& input, const DetectOptions& options, Progress progress)
    : limit_s_(options.seconds > 0 ? options.seconds : HUGE_VAL), progress_(std::move(progress)) {
  if (is_live(input)) {
    live_.emplace(input, options.camera, options.reconnect_s);
    return;
  }
  // On a processor, one decoding thread feeds about four that detect.
  const int threads = options.detector.device.kind == Device::kCpu ? (core_count() + 3) / 4 : core_count();
  file_.emplace(input, ReaderSettings{.threads = threads});
  frame_rate_ = file_->frame_rate();
  expected_ = static_cast<size_t>(std::min(static_cast<double>(file_->expected_frames()), limit_s_ * frame_rate_));
}

std::optional<VideoFrame> FrameFeed::next() {
  std::optional<VideoFrame> frame = live_ ? next_live() : file_->next();
  if (frame && frame->time_s >= limit_s_) frame.reset();
  if (!frame) {
    expected_ = given_;
  } else if (expected_ > 0) {
    expected_ = std::max(expected_, given_ + 1);
  }
  if (file_) progress_("Detecting in frames", given_, expected_);
  ++given_;
  return frame;
}

std::optional<VideoFrame> FrameFeed::next_live() {
  const auto overdue = [&] {
    return first_ && std::chrono::steady_clock::now() - *first_ >= std::chrono::duration<double>(limit_s_);
  };
  try {
    for (int waits = 0; live_->failure().empty() && !overdue(); ++waits) {
      progress_(waits < 10 ? "Detecting in frames" : "Waiting for the source", given_, 0);
      if (auto frame = live_->newest(std::chrono::milliseconds(100))) {
        if (!first_) first_ = frame->received;
        return frame;
      }
    }
  } catch (const StopRequest&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace hairline
