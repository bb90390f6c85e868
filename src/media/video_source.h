#pragma once

#include <string>

namespace hairline {

bool is_stream(const std::string& input);
bool is_camera(const std::string& input);
inline bool is_live(const std::string& input) { return is_stream(input) || is_camera(input); }

/// A stream's address without the user, password and query, which hold secrets. Other inputs are unchanged.
std::string public_name(const std::string& input);

/// The mode to ask a camera for. Empty keeps the driver's choice.
struct CameraMode {
  std::string size;    ///< As 1280x720.
  std::string format;  ///< FFmpeg's name, as mjpeg.
};

/// Stops FFmpeg from printing. It holds for the whole process, so it is for programs to call.
void silence_video_library();

}  // namespace hairline
