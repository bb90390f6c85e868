#pragma once

#include "survey/survey.h"

namespace hairline {

/// A flat face square on, from its photos' previews in `assets`, with its gaps tinted violet. Each place comes from the
/// photo that has it usable and nearest its middle.
cv::Mat3b draw_mosaic(const Survey& survey, const Face& face, const fs::path& assets);

}  // namespace hairline
