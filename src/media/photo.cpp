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
#include "media/find_exif.h"
#include "media/heif.h"
#include "media/orientation.h"
#include "media/photo_files.h"
#include "media/png.h"

namespace hairline {
namespace {

// OpenCV's own limits, which it checks before it decodes.
constexpr std::string_view kOverTheLimit =
    "over the limit of 1,073 megapixels, or 1,048,576 pixels a side; cut it into parts that overlap";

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
  check_photo_size(decoder.image_width, decoder.image_height);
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

cv::Mat3b decode_any(std::string_view bytes) {
  if (is_heif(bytes)) return decode_heif(bytes);
  if (bytes.starts_with("\xFF\xD8")) {
    if (const cv::Mat3b stored = decode_jpeg(bytes); !stored.empty()) {
      return Orientation(Exif(bytes).orientation()).upright(stored);
    }
  }
  if (is_overrun_png(bytes)) throw UnreadablePhoto("damaged PNG: it is cut short, or a chunk has a wrong size");
  const cv::_InputArray file(reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size()));
  if (!is_webp(bytes)) return cv::imdecode(file, cv::IMREAD_COLOR);
  // OpenCV misses the orientation of some.
  const cv::Mat3b stored = cv::imdecode(file, cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
  return stored.empty() ? stored : Orientation(find_exif(bytes).orientation()).upright(stored);
}

void check_file_size(uintmax_t bytes) {
  if (bytes > INT_MAX) throw UnreadablePhoto("the file is over the limit of 2 GiB; cut it into parts that overlap");
}

}  // namespace

void check_photo_size(int64_t width, int64_t height) {
  if (width * height > kMaxPhotoPixels) throw UnreadablePhoto("{} x {} pixels is {}", width, height, kOverTheLimit);
}

std::string read_photo_bytes(const fs::path& path) {
  // A DNG is a TIFF whose first picture is a thumbnail, and would be read as that.
  if (is_raw(path)) throw UnreadablePhoto("a raw file; develop it to JPEG or TIFF");
  std::error_code unreadable;
  if (const uintmax_t size = fs::file_size(path, unreadable); !unreadable) check_file_size(size);
  try {
    return read_file(path);
  } catch (const Error& error) {
    throw UnreadablePhoto("{}", error.what());
  }
}

cv::Mat3b decode_photo(std::string_view bytes) {
  if (bytes.empty()) throw UnreadablePhoto("the file is empty");
  check_file_size(bytes.size());
  cv::Mat3b photo;
  try {
    photo = decode_any(bytes);
  } catch (const cv::Exception& error) {
    if (error.err.find("CV_IO_MAX_IMAGE") != std::string::npos) throw UnreadablePhoto("it is {}", kOverTheLimit);
    throw UnreadablePhoto(
        "{}: {}", error.code == cv::Error::StsNoMem ? "too large for the memory" : "cannot be decoded", error.err);
  }
  if (photo.empty()) throw UnreadablePhoto("damaged, or not a JPEG, HEIC, PNG, TIFF, WebP or BMP image");
  return photo;
}

cv::Mat3b read_photo(const fs::path& path) {
  try {
    return decode_photo(read_photo_bytes(path));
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
