#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "media/video_reader.h"

namespace hairline {

/// A camera or stream, decoded as it comes on a thread of its own. Only the newest frame is kept, so a slow reader
/// misses frames but never falls behind. Frames are numbered and timed from the first connection.
class LiveSource {
 public:
  /// A source that is lost is tried again until `reconnect_s` have passed without a frame.
  LiveSource(std::string input, CameraMode mode, double reconnect_s);

  /// A frame that has not been given before, or nothing if none comes within `patience`.
  std::optional<VideoFrame> newest(std::chrono::milliseconds patience);

  /// Why no more frames will come; empty until then.
  [[nodiscard]] std::string failure() const;
  [[nodiscard]] size_t reconnections() const;

 private:
  void run(const std::stop_token& stop, const std::string& input, const CameraMode& mode, double reconnect_s);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<VideoFrame> waiting_;
  std::string failure_;
  size_t connections_ = 0;
  std::jthread thread_;  // Last, so that it stops before the rest goes.
};

}  // namespace hairline
