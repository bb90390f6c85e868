#pragma once

#include <functional>
#include <optional>

#include "media/video_frame.h"
#include "media/video_source.h"

namespace hairline {

struct ReaderSettings {
  int threads = 1;
  CameraMode camera;
  std::function<bool()> interrupted = [] { return false; };  ///< Asked while waiting for a live source.
};

/// Decodes a video file, a camera, or one connection to a stream.
class VideoReader {
 public:
  /// Throws `UnreadablePhoto`.
  explicit VideoReader(const std::string& input, ReaderSettings settings = {});
  VideoReader(const VideoReader&) = delete;
  VideoReader& operator=(const VideoReader&) = delete;
  ~VideoReader();

  /// The next sound frame, or nothing at the end. A decoder makes up what is lost of a damaged frame, which would pass
  /// for sound concrete, so that frame and those up to the next key frame are left out.
  std::optional<VideoFrame> next();

  /// From the file's header; 0 where it does not say.
  [[nodiscard]] size_t expected_frames() const;
  [[nodiscard]] double frame_rate() const;
  /// What was wrong with the part read so far, in words; empty for a sound video.
  [[nodiscard]] std::string damage() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hairline
