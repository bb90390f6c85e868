#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "core/progress.h"
#include "metrics/mask_scores.h"
#include "runtime/model.h"

namespace hairline {

struct SetScore {
  size_t photos = 0;
  size_t flagged = 0;  ///< Photos in which any crack was found.
  MaskCounts counts;
  double box_ap50 = 0;
};

/// Scores a model on a labelled set. An unreadable file is an error, since a score over part of a set would mislead.
SetScore score_labelled(const Model& model, const fs::path& folder, int tolerance_px, const Progress& progress);

/// Counts the photos flagged in a folder that has no cracks.
SetScore score_crack_free(const Model& model, const fs::path& folder, const Progress& progress);

}  // namespace hairline
