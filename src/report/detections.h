#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/boxes.h"
#include "core/crack.h"

namespace hairline {

/// One photo's entry in detections.json.
std::string detection_entry(const std::string& photo, cv::Size size, const std::vector<Crack>& cracks,
                            const std::vector<Box>& boxes, const std::vector<std::string>& classes);
std::string unreadable_entry(const std::string& photo, const std::string& reason);

/// Where in a video one crack was seen.
struct Track {
  size_t first_frame = 0;
  size_t last_frame = 0;
  size_t frames = 0;      ///< That show it under its own id.
  size_t best_frame = 0;  ///< Shows the most of it.
  double best_length_px = 0;
  std::vector<int> joined;  ///< The ids that parts of it had before they were seen to meet it.
};

/// What came of one video or live source.
struct VideoRecord {
  std::string name;
  std::string lines;    ///< Its JSON Lines file, inside the output folder.
  std::string problem;  ///< Empty where all of it was read.
  cv::Size size;
  size_t frames = 0;
  size_t dropped = 0;  ///< Passed over, as stale or damaged.
  size_t reconnections = 0;
  std::map<int, Track> tracks;
};

std::string video_entry(const VideoRecord& video);

std::string detections_json(const std::string& model, const std::vector<std::string>& photos,
                            const std::vector<std::string>& videos);

/// One line of a video's JSON Lines file.
struct FrameRecord {
  size_t index;
  double time_s;
  cv::Size size;
  std::vector<Crack> cracks;
  std::vector<Box> boxes;
  std::vector<int> ids;
  std::vector<std::pair<int, int>> joins;
};

std::string frame_line(const FrameRecord& frame, const std::vector<std::string>& classes);

}  // namespace hairline
