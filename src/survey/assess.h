#pragma once

#include "camera/camera_table.h"
#include "survey/survey.h"

/// The steps from photos' results in pixels to a graded survey. None needs a photo's pixels.
namespace hairline {

/// Skips thermal frames and copies, and with `paper_rule` the photos that fail it. Flags the other poor ones.
void screen_photos(Survey& survey, bool paper_rule);

/// Throws where a known length names no photo or several.
void check_known_lengths(const Survey& survey);

/// Gives each photo its scale and the narrowest crack that it would show, and flags those that are too coarse.
void scale_photos(Survey& survey, const std::vector<KnownCamera>& cameras);

/// Lists, sizes and grades the cracks of the inspected photos.
void grade_cracks(Survey& survey);

}  // namespace hairline
