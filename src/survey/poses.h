#pragma once

#include "camera/reconstruction.h"
#include "survey/survey.h"

namespace hairline {

/// Makes a face of the inspected photos that each reconstruction names. Its scale comes from what those photos know of
/// theirs, or from RTK positions; plain GPS places it on the earth but is too poor to grade by. A reconstruction with
/// no points gives no depth, and leaves its photos as they were.
void place_by_poses(Survey& survey, const std::vector<Reconstruction>& reconstructions);

}  // namespace hairline
