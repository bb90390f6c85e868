#pragma once

#include "camera/photo_camera.h"
#include "camera/scale.h"
#include "camera/scale_settings.h"
#include "core/crack.h"

namespace hairline {

/// What one photo offers towards its scale.
struct ScaleEvidence {
  cv::Size size;
  Metadata metadata;
  PhotoCamera camera;
  std::vector<Polyline> markers;
  std::optional<KnownLength> known_length;
};

struct PhotoScale {
  std::optional<Scale> scale;
  std::vector<std::string> notes;  ///< What was asked for but could not be used, assumed, or is in doubt.
};

/// The first that a photo has of: a marker, a known length, a pixel size, a laser range, a distance.
PhotoScale find_scale(const ScaleSettings& settings, const ScaleEvidence& evidence);

/// A source's place in that order, from 0.
size_t rank_of(const std::string& source);

}  // namespace hairline
