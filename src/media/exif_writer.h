#pragma once

#include <string>

#include "media/metadata.h"

namespace hairline {

/// Adds EXIF to a JPEG that has none: the camera's name, the orientation, the size, and what is known of the time,
/// the lens and the position. An attitude goes into XMP, as DJI writes it.
std::string with_exif(std::string_view jpeg, const Metadata& metadata);

}  // namespace hairline
