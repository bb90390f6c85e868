#pragma once

#include <string>
#include <vector>

#include "core/options.h"
#include "core/progress.h"
#include "media/video_source.h"
#include "runtime/device.h"

namespace hairline {

/// What finding the cracks of one picture takes.
struct DetectorOptions {
  std::string model = "default";
  Device device;
  int size_px = 0;  ///< The longer side that larger pictures are shrunk to; 0 for never.
};

OptionList options_of(DetectorOptions& options);

struct DetectOptions {
  std::vector<fs::path> inputs;
  fs::path output;
  DetectorOptions detector;
  bool overlays = false;
  bool masks = false;
  double seconds = 0;  ///< Of each video or live source; 0 for all.
  double reconnect_s = 60;
  CameraMode camera;
};

/// All but the inputs and the output.
OptionList options_of(DetectOptions& options);

/// How fast a video went. Latency runs from a frame's packet being read to its line being written.
struct VideoPace {
  std::string name;
  size_t frames = 0;
  size_t dropped = 0;
  double frames_per_s = 0;
  double median_latency_ms = 0;
  double p99_latency_ms = 0;
};

struct DetectSummary {
  size_t photos = 0;
  size_t cracks = 0;  ///< A video's count once each.
  std::vector<VideoPace> videos;
  std::vector<std::string> unreadable;  ///< For each input that was not read in full, its path and the cause.
};

/// Writes detections.json, a JSON Lines file for each video, and the pictures asked for, to the output folder.
DetectSummary detect(const DetectOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
