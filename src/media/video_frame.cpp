#include "media/video_frame.h"

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <tuple>

#include "core/error.h"

namespace hairline {
namespace {

/// Widens or heightens, so that no detail is lost.
cv::Size square_pixel_size(const AVFrame& picture, double aspect) {
  return {cvRound(picture.width * std::max(aspect, 1.)), cvRound(picture.height / std::min(aspect, 1.))};
}

/// The old "J" formats are the plain ones at full range, and the scaler logs a warning for them.
AVPixelFormat plain_format(int format) {
  if (format == AV_PIX_FMT_YUVJ420P) return AV_PIX_FMT_YUV420P;
  if (format == AV_PIX_FMT_YUVJ422P) return AV_PIX_FMT_YUV422P;
  return format == AV_PIX_FMT_YUVJ444P ? AV_PIX_FMT_YUV444P : static_cast<AVPixelFormat>(format);
}

cv::Mat convert(const AVFrame& picture, cv::Size size, AVPixelFormat format, int type) {
  thread_local std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler(nullptr, sws_freeContext);
  thread_local std::array<int, 8> scaler_is_for{};
  const int full_range = picture.color_range == AVCOL_RANGE_JPEG || plain_format(picture.format) != picture.format;
  const std::array<int, 8> wanted = {picture.width, picture.height, picture.format, picture.colorspace,
                                     full_range,    size.width,     size.height,    format};
  if (!scaler || wanted != scaler_is_for) {
    scaler.reset(sws_getContext(picture.width, picture.height, plain_format(picture.format), size.width, size.height,
                                format, SWS_BICUBIC, nullptr, nullptr, nullptr));
    if (!scaler) throw UnreadablePhoto("its pixel format cannot be converted");
    const int* matrix = sws_getCoefficients(picture.colorspace);
    sws_setColorspaceDetails(scaler.get(), matrix, full_range, matrix, 1, 0, 1 << 16, 1 << 16);
    scaler_is_for = wanted;
  }
  // The scaler's vector code writes whole blocks of pixels.
  const cv::Mat padded(size.height + 1, (size.width + 15) / 16 * 16, type);
  const std::array<uint8_t*, 4> planes = {padded.data};
  const std::array<int, 4> strides = {static_cast<int>(padded.step)};
  sws_scale(scaler.get(), picture.data, picture.linesize, 0, picture.height, planes.data(), strides.data());
  return padded(cv::Rect({}, size));
}

}  // namespace

cv::Size VideoFrame::size() const { return orientation.turned(square_pixel_size(*picture, pixel_aspect)); }

cv::Mat3b VideoFrame::colour() const {
  return orientation.upright(convert(*picture, square_pixel_size(*picture, pixel_aspect), AV_PIX_FMT_BGR24, CV_8UC3));
}

cv::Mat1b VideoFrame::luma() const {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture->format));
  const bool is_first_plane = (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0 &&
                              format.comp[0].depth == 8 && format.comp[0].step == 1 && picture->linesize[0] > 0;
  if (!is_first_plane) return convert(*picture, {picture->width, picture->height}, AV_PIX_FMT_GRAY8, CV_8UC1);
  return {picture->height, picture->width, picture->data[0], static_cast<size_t>(picture->linesize[0])};
}

}  // namespace hairline
