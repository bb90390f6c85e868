#pragma once

#include "media/exif.h"

namespace hairline {

bool is_webp(std::string_view bytes);

/// The EXIF of a JPEG, HEIC or WebP file, or what lies in the first 64 kB of a TIFF, which is all that libexif reads.
Exif find_exif(std::string_view file_bytes);

}  // namespace hairline
