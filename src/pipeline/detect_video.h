#pragma once

#include "media/photo_files.h"
#include "pipeline/detect_job.h"
#include "report/detections.h"
#include "runtime/model.h"

namespace hairline {

/// Finds and tracks the cracks of a video or a live source, and writes videos/`stem`.jsonl and the pictures asked for.
/// What cannot be read is named in the record.
std::pair<VideoRecord, VideoPace> detect_video(const PhotoFile& input, const fs::path& stem, const Model& model,
                                               const DetectOptions& options, const Progress& progress);

}  // namespace hairline
