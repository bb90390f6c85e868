#include "media/video_reader.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <mutex>
#include <thread>

#include "core/error.h"
#include "core/text.h"
#include "media/ffmpeg.h"

namespace hairline {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongestSilence(5);
constexpr int64_t kMaxFramePixels = int64_t{1} << 27U;

std::map<std::string, std::string> input_settings(const std::string& input, const CameraMode& camera) {
  if (is_stream(input)) {
    // Over UDP, every lost packet would cost the frames up to the next key frame.
    return {{"rtsp_flags", "prefer_tcp"},
            {"allowed_media_types", "video"},
            {"timeout", std::to_string(std::chrono::microseconds(kLongestSilence).count())}};
  }
  if (is_camera(input)) {
    std::map<std::string, std::string> mode = {{"video_size", camera.size}, {"input_format", camera.format}};
    std::erase_if(mode, [](const auto& entry) { return entry.second.empty(); });
    return mode;
  }
  // A playlist that is named like a video must not lead to other files or to the network.
  return {{"protocol_whitelist", "file"}, {"format_whitelist", "mov,matroska,avi,mpegts,h264,hevc"}};
}

const AVInputFormat* camera_format() {
  static std::once_flag registered;
  std::call_once(registered, avdevice_register_all);
  const AVInputFormat* format = av_find_input_format("video4linux2");
  if (format == nullptr) throw UnreadablePhoto("this FFmpeg was built without Video4Linux");
  return format;
}

/// The display matrix takes a stored pixel (p, q) to (m[0] p + m[3] q, m[1] p + m[4] q).
Orientation orientation_of(const AVCodecParameters& stream) {
  Orientation orientation(1);
  const AVPacketSideData* tag =
      av_packet_side_data_get(stream.coded_side_data, stream.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  if (tag == nullptr || tag->size < 9 * sizeof(int32_t)) return orientation;
  const auto* m = reinterpret_cast<const int32_t*>(tag->data);
  orientation.transposed = std::abs(int64_t{m[1]}) > std::abs(int64_t{m[0]});
  orientation.mirrored_x = m[orientation.transposed ? 3 : 0] < 0;
  orientation.mirrored_y = m[orientation.transposed ? 1 : 4] < 0;
  return orientation;
}

}  // namespace

struct VideoReader::State {
  ReaderSettings settings;
  bool live = false;
  ffmpeg::Input input;
  AVStream* stream = nullptr;
  ffmpeg::Codec decoder;
  ffmpeg::Packet packet{av_packet_alloc()};

  std::optional<int64_t> first_stamp;
  size_t decoded = 0;
  size_t damaged = 0;
  bool awaits_key_frame = false;
  double read_until_s = 0;  ///< Over all streams, as the file's duration is.
  bool cut_short = false;

  void open(const std::string& name) {
    const AVInputFormat* format = is_camera(name) ? camera_format() : nullptr;
    AVFormatContext* context = avformat_alloc_context();
    context->interrupt_callback = {
        [](void* state) { return static_cast<int>(static_cast<State*>(state)->settings.interrupted()); }, this};
    if (format != nullptr) context->flags |= AVFMT_FLAG_NONBLOCK;  // A camera's driver cannot be interrupted.
    const std::string address = live ? name : "file:" + name;
    const int status = ffmpeg::with_settings(input_settings(name, settings.camera), [&](AVDictionary** options) {
      return avformat_open_input(&context, address.c_str(), format, options);
    });
    if (!live && (status == AVERROR_INVALIDDATA || status == AVERROR(EINVAL) || status == AVERROR_EOF)) {
      throw UnreadablePhoto("not an MP4, MOV, MKV, AVI or MPEG-TS video, or cut short before its index was written");
    }
    if (status < 0) throw UnreadablePhoto("cannot be opened: {}", ffmpeg::describe(status));
    input.reset(context);
    // A live source describes itself, and looking ahead would only delay its first frames.
    if (!live) avformat_find_stream_info(context, nullptr);
  }

  void open_decoder() {
    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(input.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index == AVERROR_DECODER_NOT_FOUND) throw UnreadablePhoto("this FFmpeg has no decoder for it");
    if (index < 0) throw UnreadablePhoto("it holds no video");
    stream = input->streams[index];
    if (!live && stream->start_time != AV_NOPTS_VALUE) first_stamp = stream->start_time;
    decoder = ffmpeg::quiet_codec(codec);
    avcodec_parameters_to_context(decoder.get(), stream->codecpar);
    decoder->pkt_timebase = stream->time_base;
    decoder->thread_count = std::min(settings.threads, 16);
    decoder->max_pixels = kMaxFramePixels;
    decoder->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
    if (const int status = avcodec_open2(decoder.get(), codec, nullptr); status < 0) {
      throw UnreadablePhoto("cannot be decoded: {}", ffmpeg::describe(status));
    }
  }

  [[nodiscard]] bool ends_early() const {
    const int entries = avformat_index_get_entries_count(stream);
    const AVIndexEntry* last = entries > 0 ? avformat_index_get_entry(stream, entries - 1) : nullptr;
    if (last != nullptr && last->pos + last->size > avio_size(input->pb)) return true;
    if (std::string_view(input->iformat->name).starts_with("mov")) return false;  // Its index lists every frame.
    const double slack_s = std::max(0.25, 1.5 / frame_rate());
    const double start = input->start_time == AV_NOPTS_VALUE ? 0 : static_cast<double>(input->start_time);
    // Containers differ in whether their duration counts from zero or from their start.
    return input->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           read_until_s + slack_s < (static_cast<double>(input->duration) + std::min(start, 0.)) / AV_TIME_BASE;
  }

  int read_packet() {
    const auto deadline = Clock::now() + kLongestSilence;
    av_packet_unref(packet.get());
    int status = av_read_frame(input.get(), packet.get());
    while (status == AVERROR(EAGAIN) && Clock::now() < deadline && !settings.interrupted()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      status = av_read_frame(input.get(), packet.get());
    }
    return status;
  }

  /// Gives the decoder its next packet, or tells it that there is none.
  void feed() {
    int status = 0;
    while ((status = read_packet()) >= 0) {
      if (const int64_t stamp = std::max(packet->pts, packet->dts); stamp != AV_NOPTS_VALUE) {
        const double tick_s = av_q2d(input->streams[packet->stream_index]->time_base);
        read_until_s = std::max(read_until_s, static_cast<double>(stamp + packet->duration) * tick_s);
      }
      if (packet->stream_index != stream->index) continue;
      // The decoder hands this on to the packet's frame, whatever their order.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      packet->opaque = reinterpret_cast<void*>(Clock::now().time_since_epoch().count());
      if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 || avcodec_send_packet(decoder.get(), packet.get()) < 0) {
        lose_frame();
      }
      return;
    }
    cut_short = !live && (status != AVERROR_EOF || ends_early());
    avcodec_send_packet(decoder.get(), nullptr);
  }

  void lose_frame() {
    ++damaged;
    ++decoded;
    awaits_key_frame = true;
  }

  VideoFrame wrap(ffmpeg::Frame picture) {
    const int64_t stamp = picture->best_effort_timestamp;
    if (!first_stamp && stamp != AV_NOPTS_VALUE) first_stamp = stamp;
    const double aspect = av_q2d(av_guess_sample_aspect_ratio(input.get(), stream, picture.get()));
    VideoFrame frame{.orientation = orientation_of(*stream->codecpar),
                     .pixel_aspect = aspect >= 0.25 && aspect <= 4 ? aspect : 1,
                     .index = decoded,
                     .time_s = stamp == AV_NOPTS_VALUE
                                   ? static_cast<double>(decoded) / frame_rate()
                                   : static_cast<double>(stamp - *first_stamp) * av_q2d(stream->time_base),
                     .received = Clock::time_point(Clock::duration(reinterpret_cast<intptr_t>(picture->opaque)))};
    frame.picture = std::move(picture);
    ++decoded;
    return frame;
  }

  [[nodiscard]] double frame_rate() const {
    const double rate = av_q2d(av_guess_frame_rate(input.get(), stream, nullptr));
    return rate >= 0.1 && rate <= 1000 ? rate : 30;
  }
};

VideoReader::VideoReader(const std::string& input, ReaderSettings settings) : state_(std::make_unique<State>()) {
  state_->settings = std::move(settings);
  state_->live = is_live(input);
  state_->open(input);
  state_->open_decoder();
}

VideoReader::~VideoReader() = default;

std::optional<VideoFrame> VideoReader::next() {
  State& state = *state_;
  for (ffmpeg::Frame picture(av_frame_alloc());;) {
    const int status = avcodec_receive_frame(state.decoder.get(), picture.get());
    if (status == AVERROR_EOF) return std::nullopt;
    if (status == AVERROR(EAGAIN)) {
      state.feed();
    } else if (status < 0 || picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0 ||
               (state.awaits_key_frame && (picture->flags & AV_FRAME_FLAG_KEY) == 0)) {
      state.lose_frame();
    } else {
      state.awaits_key_frame = false;
      return state.wrap(std::move(picture));
    }
  }
}

size_t VideoReader::expected_frames() const {
  if (state_->stream->nb_frames > 0) return state_->stream->nb_frames;
  return cvRound(static_cast<double>(std::max<int64_t>(state_->input->duration, 0)) / AV_TIME_BASE * frame_rate());
}

double VideoReader::frame_rate() const { return state_->frame_rate(); }

std::string VideoReader::damage() const {
  const std::string sound = count_of(state_->decoded - state_->damaged, "frame");
  if (state_->cut_short) return std::format("cut short; {} could be read", sound);
  if (state_->damaged > 0) return std::format("damaged; {} could be read, and {} not", sound, state_->damaged);
  return state_->decoded == 0 ? "it holds no frames" : "";
}

}  // namespace hairline
