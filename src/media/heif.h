#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace hairline {

/// Whether the bytes start as a HEIC or other HEIF file does.
bool is_heif(std::string_view bytes);

/// The main picture, upright, in 8-bit blue, green and red. Throws `UnreadablePhoto`.
cv::Mat3b decode_heif(std::string_view bytes);

/// The main picture's EXIF, from its TIFF header on. Empty where it has none, or the file is damaged.
std::string heif_exif(std::string_view bytes);

}  // namespace hairline
