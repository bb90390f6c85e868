#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <array>
#include <map>
#include <memory>
#include <string>

/// Owners for FFmpeg's objects.
namespace hairline::ffmpeg {

template <auto release>
struct Release {
  void operator()(auto* object) const { release(&object); }
};

using Input = std::unique_ptr<AVFormatContext, Release<avformat_close_input>>;
using Codec = std::unique_ptr<AVCodecContext, Release<avcodec_free_context>>;
using Packet = std::unique_ptr<AVPacket, Release<av_packet_free>>;
using Frame = std::unique_ptr<AVFrame, Release<av_frame_free>>;

/// Calls `use` with the `settings` as the dictionary that FFmpeg's opening functions take and change.
int with_settings(const std::map<std::string, std::string>& settings, const auto& use) {
  AVDictionary* dictionary = nullptr;
  for (const auto& [key, value] : settings) av_dict_set(&dictionary, key.c_str(), value.c_str(), 0);
  const int status = use(&dictionary);
  av_dict_free(&dictionary);
  return status;
}

/// A context that logs nothing, since the library never prints.
inline Codec quiet_codec(const AVCodec* codec) {
  Codec context(avcodec_alloc_context3(codec));
  context->log_level_offset = AV_LOG_TRACE;
  return context;
}

inline std::string describe(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

}  // namespace hairline::ffmpeg
