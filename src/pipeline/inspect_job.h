#pragma once

#include "pipeline/examine.h"

namespace hairline {

struct InspectOptions {
  std::vector<fs::path> inputs;
  fs::path output;
  CrackSource source;
  ScaleSettings scale;
  fs::path site;
  fs::path poses;
  fs::path camera_table;
  std::string standard;
  std::string quality = "flag";  ///< `flag` inspects every photo; `paper` drops some by the paper's rule.
  bool replace = false;          ///< Whether a survey of other photos in the output folder may be overwritten.
};

/// The main job: writes report.html, cracks.csv, photos.csv, survey.json, map.dxf and cracks.geojson to the output
/// folder.
Survey inspect(const InspectOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
