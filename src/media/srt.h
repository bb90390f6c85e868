#pragma once

#include "core/error.h"
#include "media/metadata.h"

namespace hairline {

/// One subtitle of the telemetry that a DJI drone writes beside its video.
struct Telemetry {
  double from_s;
  double to_s;
  Metadata metadata;
};

/// The subtitles of an SRT file, in order of time. `origin` names it in errors.
std::vector<Telemetry> parse_srt(std::string_view text, const std::string& origin);

/// The SRT file that has the video's name, or empty where there is none.
fs::path srt_beside(const fs::path& video);

/// Empty where the video has no SRT file.
std::vector<Telemetry> read_telemetry(const fs::path& video);

/// What the subtitle at that time says, or the nearest one within a second.
Metadata metadata_at(const std::vector<Telemetry>& telemetry, double time_s);

}  // namespace hairline
