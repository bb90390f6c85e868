#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

#include "core/error.h"

namespace hairline {

inline constexpr int64_t kMaxPhotoPixels = int64_t{1} << 30U;

/// Throws `UnreadablePhoto` past that limit.
void check_photo_size(int64_t width, int64_t height);

/// The bytes of a photo's file. Throws `UnreadablePhoto`, also for a raw file.
std::string read_photo_bytes(const fs::path& path);

/// Decodes to upright 8-bit blue, green and red. Throws `UnreadablePhoto`, also for a JPEG that is cut short.
cv::Mat3b decode_photo(std::string_view bytes);

/// Reads and decodes one photo that the job cannot do without. The error names the file.
cv::Mat3b read_photo(const fs::path& path);

/// Encodes in the format that `extension` names.
std::string encode_image(const cv::Mat& image, const std::string& extension, int jpeg_quality = 90);

void write_image(const fs::path& path, const cv::Mat& image, int jpeg_quality = 90);

}  // namespace hairline
