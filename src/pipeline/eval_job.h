#pragma once

#include <optional>

#include "core/progress.h"
#include "labels/labelled_set.h"
#include "metrics/box_scores.h"
#include "metrics/mask_scores.h"
#include "runtime/model.h"

namespace hairline {

struct SetScore {
  size_t photos = 0;
  std::optional<MaskCounts> counts;  ///< Where the labels are outlines, and the model can trace.
  BoxScores boxes;
  std::vector<PhotoBoxes> each;  ///< In the set's order. Classes are the model's.
};

/// For each of a set's classes, the model's class of that name, or -1. Where both have one class, names do not matter.
/// Throws where they share none.
std::vector<int> match_classes(const std::vector<std::string>& of_set, const std::vector<std::string>& of_model);

/// Scores a model on a labelled set. An unreadable file is an error, since a score over part of a set would mislead.
SetScore score_labelled(const Model& model, const LabelledSet& set, int tolerance_px = kDefaultTolerancePx,
                        const Progress& progress = no_progress);

struct Flagged {
  size_t photos;
  double share;
};

/// Counts the photos in which a crack is found, in a folder that has none.
Flagged score_crack_free(const Model& model, const fs::path& folder, const Progress& progress);

}  // namespace hairline
