#include "media/photo.h"

#include <cstdio>
// Each of these headers needs the one before it.
#include <jpeglib.h>
// The message codes.
#include <jerror.h>

#include <array>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "core/files.h"
#include "media/exif.h"
#include "media/orientation.h"

namespace hairline {
namespace {

[[noreturn]] void refuse_jpeg(j_common_ptr decoder) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  decoder->err->format_message(decoder, message.data());
  throw UnreadablePhoto("damaged JPEG: {}", message.data());
}

/// After these warnings libjpeg makes up the missing pixels, which would pass for sound concrete.
void refuse_lost_pixels(j_common_ptr decoder, int /*level*/) {
  for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (decoder->err->msg_code == code) refuse_jpeg(decoder);
  }
}

/// Empty for CMYK, which libjpeg does not convert.
cv::Mat3b decode_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = refuse_jpeg;
  errors.emit_message = refuse_lost_pixels;
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&decoder,
                                                                                          jpeg_destroy_decompress);
  jpeg_mem_src(&decoder, reinterpret_cast<const uchar*>(bytes.data()), bytes.size());
  jpeg_read_header(&decoder, TRUE);
  if (int64_t{decoder.image_width} * decoder.image_height > kMaxPhotoPixels) {
    throw UnreadablePhoto("{} x {} pixels is over the limit of {}", decoder.image_width, decoder.image_height,
                          kMaxPhotoPixels);
  }
  const bool cmyk = decoder.num_components == 4;
  if (!cmyk) decoder.out_color_space = JCS_EXT_BGR;
  jpeg_start_decompress(&decoder);
  cv::Mat pixels(static_cast<int>(decoder.output_height), static_cast<int>(decoder.output_width),
                 CV_8UC(decoder.output_components));
  while (decoder.output_scanline < decoder.output_height) {
    JSAMPROW row = pixels.ptr(static_cast<int>(decoder.output_scanline));
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  return cmyk ? cv::Mat3b() : cv::Mat3b(pixels);
}

}  // namespace

std::string read_photo_bytes(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const Error& error) {
    throw UnreadablePhoto("{}", error.what());
  }
}

cv::Mat3b decode_photo(std::string_view bytes) {
  if (bytes.empty()) throw UnreadablePhoto("the file is empty");
  if (bytes.size() > INT_MAX) throw UnreadablePhoto("the file is over the limit of 2 GiB");
  if (bytes.starts_with("\xFF\xD8")) {
    if (const cv::Mat3b stored = decode_jpeg(bytes); !stored.empty()) {
      return Orientation(Exif(bytes).orientation()).upright(stored);
    }
  }
  cv::Mat photo;
  try {
    photo =
        cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    throw UnreadablePhoto("cannot be decoded: {}", error.err);
  }
  if (photo.empty()) throw UnreadablePhoto("damaged, or not a JPEG, PNG, TIFF, WebP or BMP image");
  return photo;
}

cv::Mat3b read_photo(const fs::path& path) {
  try {
    return decode_photo(read_file(path));
  } catch (const UnreadablePhoto& error) {
    throw Error("{}: {}", path, error.what());
  }
}

std::string encode_image(const cv::Mat& image, const std::string& extension, int jpeg_quality) {
  std::vector<uchar> bytes;
  const auto parameters =
      extension == ".jpg" ? std::vector{+cv::IMWRITE_JPEG_QUALITY, jpeg_quality} : std::vector<int>();
  if (!cv::imencode(extension, image, bytes, parameters)) throw Error("cannot encode a {} image", extension);
  return {bytes.begin(), bytes.end()};
}

void write_image(const fs::path& path, const cv::Mat& image, int jpeg_quality) {
  write_file(path, encode_image(image, path.extension().string(), jpeg_quality));
}

}  // namespace hairline
