#pragma once

#include "camera/camera_table.h"
#include "survey/survey.h"

/// Judging each photo of a survey. No step needs a photo's pixels.
namespace hairline {

/// Skips thermal frames and copies, and with `paper_rule` the photos that fail it. Flags the other poor ones.
void screen_photos(Survey& survey, bool paper_rule);

/// Throws where a known length names no photo or several.
void check_known_lengths(const Survey& survey);

/// Gives each photo the camera and scale that it has by itself.
void find_own_scales(Survey& survey, const std::vector<KnownCamera>& cameras);

/// Gives each photo the narrowest crack that it would show, and flags those that are too coarse.
void rate_resolution(Survey& survey);

}  // namespace hairline
