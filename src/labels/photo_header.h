#pragma once

#include <opencv2/core/types.hpp>

#include "core/error.h"

namespace hairline {

struct PhotoHeader {
  cv::Size upright;
  int orientation = 1;  ///< A JPEG's rotation tag.
};

/// Reads only the start of a JPEG, and does not decode a PNG, so it does not prove the photo sound.
PhotoHeader read_photo_header(const fs::path& file);

}  // namespace hairline
