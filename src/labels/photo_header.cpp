#include "labels/photo_header.h"

#include <fstream>

#include "core/files.h"
#include "media/big_endian.h"
#include "media/exif.h"
#include "media/orientation.h"
#include "media/photo.h"

namespace hairline {
namespace {

int number(std::string_view bytes) { return static_cast<int>(big_endian(bytes)); }

/// Walks the segments up to the start of the frame (ITU T.81, annex B). The size is empty where there is none.
PhotoHeader read_jpeg_header(std::ifstream& file) {
  const auto next = [&](int count) {
    std::string bytes(std::max(count, 0), '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
  };
  if (next(2) != "\xFF\xD8") return {};
  std::string exif;
  for (std::string head = next(4); file && head[0] == '\xFF'; head = next(4)) {
    const auto marker = static_cast<uchar>(head[1]);
    const std::string body = next(number(head.substr(2)) - 2);
    if (marker == 0xE1 && exif.empty() && body.starts_with("Exif")) exif.append("\xFF\xD8").append(head).append(body);
    if (marker >= 0xC0 && marker <= 0xC2 && body.size() >= 5) {
      const int tag = exif.empty() ? 1 : Exif(exif).orientation();
      return {Orientation(tag).turned({number(body.substr(3, 2)), number(body.substr(1, 2))}), tag};
    }
  }
  return {};
}

cv::Size read_png_size(std::string_view bytes) {
  const bool plain = bytes.starts_with("\x89PNG") && bytes.size() > 24 && bytes.find("eXIf") == std::string::npos;
  return plain ? cv::Size(number(bytes.substr(16, 4)), number(bytes.substr(20, 4))) : cv::Size();
}

}  // namespace

PhotoHeader read_photo_header(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  PhotoHeader header = read_jpeg_header(stream);
  if (header.upright.empty()) header.upright = read_png_size(read_file(file));
  if (header.upright.empty() || int64_t{header.upright.width} * header.upright.height > kMaxPhotoPixels) {
    header.upright = read_photo(file).size();
  }
  return header;
}

}  // namespace hairline
