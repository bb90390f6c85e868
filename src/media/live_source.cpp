#include "media/live_source.h"

#include <utility>

#include "core/error.h"

namespace hairline {

LiveSource::LiveSource(std::string input, CameraMode mode, double reconnect_s)
    : thread_([this, input = std::move(input), mode = std::move(mode), reconnect_s](const std::stop_token& stop) {
        run(stop, input, mode, reconnect_s);
      }) {}

void LiveSource::run(const std::stop_token& stop, const std::string& input, const CameraMode& mode,
                     double reconnect_s) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(250);
  Clock::time_point first;
  Clock::time_point latest;
  size_t count = 0;
  while (!stop.stop_requested()) {
    std::string cause = "it sent no frames";
    try {
      VideoReader reader(input, {.camera = mode, .interrupted = [&] { return stop.stop_requested(); }});
      const size_t earlier = count;
      while (!stop.stop_requested()) {
        std::optional<VideoFrame> frame = reader.next();
        if (!frame) break;
        const std::scoped_lock lock(mutex_);
        if (count == 0) first = frame->received;
        if (count == earlier) ++connections_;
        latest = Clock::now();
        frame->index += earlier;
        frame->time_s = std::chrono::duration<double>(frame->received - first).count();
        count = frame->index + 1;
        waiting_ = std::move(frame);
        changed_.notify_all();
        cause = "it ended";
      }
    } catch (const std::exception& error) {
      cause = error.what();
    }
    std::unique_lock lock(mutex_);
    // An address that has never worked is more likely mistyped than down.
    if (count == 0 || Clock::now() - latest >= std::chrono::duration<double>(reconnect_s)) {
      failure_ = count == 0 ? cause : std::format("lost, and not back within {:g} s: {}", reconnect_s, cause);
      changed_.notify_all();
      return;
    }
    changed_.wait_for(lock, stop, kPause, [] { return false; });
  }
}

std::optional<VideoFrame> LiveSource::newest(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return waiting_ || !failure_.empty(); });
  return std::exchange(waiting_, std::nullopt);
}

std::string LiveSource::failure() const {
  const std::scoped_lock lock(mutex_);
  return waiting_ ? "" : failure_;
}

size_t LiveSource::reconnections() const {
  const std::scoped_lock lock(mutex_);
  return std::max<size_t>(connections_, 1) - 1;
}

}  // namespace hairline
