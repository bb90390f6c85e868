#pragma once

#include "pipeline/examine.h"
#include "pipeline/video_frames.h"

namespace hairline {

struct InspectOptions {
  std::vector<fs::path> inputs;
  fs::path output;
  CrackSource source;
  FrameOptions frames;
  ScaleSettings scale;
  fs::path site;
  fs::path poses;
  fs::path camera_table;
  fs::path review;
  Cover cover;
  std::string units = "metric";
  std::string standard;
  std::string quality = "flag";  ///< `flag` inspects every photo; `paper` drops some by the paper's rule.
  Shard shard;           ///< Where set, that share of the photos is examined and saved, and nothing else is done.
  bool replace = false;  ///< Whether a survey of other photos in the output folder may be overwritten.
};

/// All but the inputs and the output.
OptionList options_of(InspectOptions& options);

/// The main job: writes report.html, cracks.csv, photos.csv, elements.csv, survey.json, map.dxf and cracks.geojson to
/// the output folder.
Survey inspect(const InspectOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
