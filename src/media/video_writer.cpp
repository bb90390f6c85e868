#include "media/video_writer.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <opencv2/imgproc.hpp>

#include "media/ffmpeg.h"

namespace hairline {
namespace {

constexpr AVRational kTick = {1, 90'000};

cv::Size encodable(cv::Size size) {
  constexpr double kMaxPixels = 3840 * 2160;
  constexpr int kMinSide = 16;
  const double scale = std::min(1., std::sqrt(kMaxPixels / size.area()));
  const auto even = [&](int side) { return std::max(kMinSide, cvFloor(side * scale) / 2 * 2); };
  return {even(size.width), even(size.height)};
}

void close_output(AVFormatContext** output) {
  avio_closep(&(*output)->pb);
  avformat_free_context(*output);
}

}  // namespace

struct VideoWriter::State {
  fs::path file;
  std::unique_ptr<AVFormatContext, ffmpeg::Release<close_output>> output;
  ffmpeg::Codec encoder;
  int64_t last_stamp = -1;

  void check(int status) const {
    if (status < 0) throw Error("cannot write {}: {}", file, ffmpeg::describe(status));
  }

  /// Null drains the encoder.
  void encode(const AVFrame* frame) const {
    check(avcodec_send_frame(encoder.get(), frame));
    for (const ffmpeg::Packet packet(av_packet_alloc()); avcodec_receive_packet(encoder.get(), packet.get()) == 0;) {
      packet->duration = av_rescale_q(1, av_inv_q(encoder->framerate), kTick);
      av_packet_rescale_ts(packet.get(), kTick, output->streams[0]->time_base);
      check(av_interleaved_write_frame(output.get(), packet.get()));
    }
  }
};

VideoWriter::VideoWriter(const fs::path& file, cv::Size size, double frame_rate) : state_(std::make_unique<State>()) {
  constexpr double kBitsPerPixel = 0.25;
  State& state = *state_;
  state.file = file;
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_H264);
  if (codec == nullptr) throw Error("cannot write {}: this FFmpeg has no H.264 encoder", file);
  state.encoder = ffmpeg::quiet_codec(codec);
  AVCodecContext& encoder = *state.encoder;
  encoder.width = encodable(size).width;
  encoder.height = encodable(size).height;
  encoder.pix_fmt = AV_PIX_FMT_YUV420P;
  encoder.colorspace = AVCOL_SPC_SMPTE170M;  // As OpenCV converts.
  encoder.color_range = AVCOL_RANGE_MPEG;
  encoder.time_base = kTick;
  encoder.framerate = av_d2q(frame_rate, 100'000);
  encoder.gop_size = cvCeil(frame_rate);
  encoder.bit_rate = std::llround(kBitsPerPixel * encodable(size).area() * std::min(frame_rate, 60.));
  encoder.thread_count = 1;
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  state.check(avcodec_open2(&encoder, codec, nullptr));

  AVFormatContext* output = nullptr;
  state.check(avformat_alloc_output_context2(&output, nullptr, "mp4", nullptr));
  state.output.reset(output);
  output->flush_packets = 1;
  AVStream* stream = avformat_new_stream(output, nullptr);
  stream->time_base = kTick;
  state.check(avcodec_parameters_from_context(stream->codecpar, &encoder));
  fs::create_directories(file.parent_path());
  state.check(avio_open(&output->pb, ("file:" + file.string()).c_str(), AVIO_FLAG_WRITE));
  // In fragments while it grows; `finish` makes it an ordinary MP4.
  state.check(ffmpeg::with_settings({{"movflags", "hybrid_fragmented+frag_keyframe"}},
                                    [&](AVDictionary** options) { return avformat_write_header(output, options); }));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const cv::Mat3b& picture, double time_s) {
  State& state = *state_;
  const cv::Size size(state.encoder->width, state.encoder->height);
  cv::Mat3b sized;
  if (picture.size() != size) cv::resize(picture, sized, size, 0, 0, cv::INTER_AREA);
  cv::Mat planes;
  cv::cvtColor(sized.empty() ? picture : sized, planes, cv::COLOR_BGR2YUV_I420);
  const ffmpeg::Frame frame(av_frame_alloc());
  frame->width = size.width;
  frame->height = size.height;
  frame->format = AV_PIX_FMT_YUV420P;
  av_image_fill_arrays(frame->data, frame->linesize, planes.data, AV_PIX_FMT_YUV420P, size.width, size.height, 1);
  frame->pts = state.last_stamp = std::max<int64_t>(state.last_stamp + 1, std::llround(time_s / av_q2d(kTick)));
  state.encode(frame.get());
}

void VideoWriter::finish() {
  state_->encode(nullptr);
  state_->check(av_write_trailer(state_->output.get()));
}

}  // namespace hairline
