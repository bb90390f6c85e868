#pragma once

#include "core/options.h"
#include "core/progress.h"
#include "survey/survey.h"

namespace hairline {

struct FrameOptions {
  double overlap = 0.5;  ///< The share of each picked frame that the next one shows too.
};

void add_frame_options(OptionList& list, FrameOptions& options);

/// Replaces each video among the survey's photos by its picked frames, which become photos in `output`/frames that
/// carry what the video's SRT says. A video that is damaged also stays, as unreadable.
void take_video_frames(Survey& survey, const std::vector<fs::path>& inputs, const FrameOptions& options,
                       const fs::path& output, const Progress& progress);

/// Removes the frames that `survey` does not use.
void remove_unused_frames(const Survey& survey, const fs::path& output);

}  // namespace hairline
