#include "media/video_source.h"

#include "core/text.h"
#include "media/ffmpeg.h"

namespace hairline {

bool is_stream(const std::string& input) {
  const std::string lower = lower_case(input);
  return lower.starts_with("rtsp://") || lower.starts_with("rtsps://");
}

bool is_camera(const std::string& input) { return input.starts_with("/dev/video") || input.starts_with("/dev/v4l/"); }

std::string public_name(const std::string& input) {
  const size_t scheme = input.find("://");
  if (scheme == std::string::npos) return input;
  // People type passwords with '@' and '/' in them, so all before the last '@' goes.
  const size_t at = input.rfind('@');
  const std::string rest = input.substr(at == std::string::npos ? scheme + 3 : at + 1);
  return input.substr(0, scheme + 3) +
         rest.substr(0, std::min(rest.find_first_of("?&;"), lower_case(rest).find("user=")));
}

void silence_video_library() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace hairline
