#pragma once

#include "survey/survey.h"

namespace hairline {

/// The size of a face's unit.
struct FaceScale {
  double mm_per_unit = 1;
  double error = 0;
  std::string source;  ///< Empty where no photo has a scale.
};

/// Takes the best kind of source that any of the face's photos has, and the median of those that have it. Replaces the
/// photos' notes on scale, and flags those whose own scale disagrees. Their `on_face` must be in the face's unit.
FaceScale find_face_scale(Survey& survey, const Face& face, const std::optional<FaceScale>& rtk = std::nullopt);

}  // namespace hairline
