#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/units.h"

namespace hairline {

/// Two points of one photo, a known length apart.
struct KnownLength {
  std::string photo;
  cv::Point2d from;
  cv::Point2d to;
  UncertainLength length;
};

/// What the user says about scale, for a whole survey or one element.
struct ScaleSettings {
  std::optional<UncertainLength> gsd;
  std::optional<UncertainLength> distance;
  std::optional<UncertainLength> marker;
  std::vector<KnownLength> known_lengths;
  std::optional<cv::Point2d> tilt_deg;  ///< x to the right, y up.
  fs::path camera;
};

/// One setting, as both the command line and the site file take it.
struct ScaleKey {
  std::string name;
  std::string placeholder;
  std::string help;
  std::function<void(ScaleSettings&, const std::string&)> read;
  bool repeatable = false;
};

const std::vector<ScaleKey>& scale_keys();

}  // namespace hairline
