#pragma once

#include "core/error.h"
#include "core/progress.h"

namespace hairline {

struct SurveyLabels {
  size_t photos = 0;
  size_t cracks = 0;
  size_t rejected = 0;
  size_t negatives = 0;        ///< The crops in crack-free/.
  size_t photos_left_out = 0;  ///< Because they show cracks that await review, or nobody has vouched for them.
};

/// Whether `inspect` wrote this folder.
bool is_survey_folder(const fs::path& folder);

/// Turns a reviewed survey into a labelled set in the new folder `output`: images/ beside masks/, in which
/// rejected lines are background, and crack-free/, with a crop around each of those. Every crack is labelled in every
/// photo of its face that shows it. The photos must still be where they were inspected.
SurveyLabels write_survey_labels(const fs::path& survey_folder, const fs::path& output,
                                 const Progress& progress = no_progress);

}  // namespace hairline
