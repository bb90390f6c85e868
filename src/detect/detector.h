#pragma once

#include "core/crack.h"
#include "detect/crack_map.h"
#include "imaging/pyramid.h"

namespace hairline {

struct Detections {
  std::vector<Crack> cracks;
  std::vector<Box> boxes;  ///< A box model's own, of every class, most confident first.
};

/// As `detect_cracks`, and also gives the boxes in which a box model found them.
Detections detect_objects(const Model& model, const Pyramid& pyramid, int tile_px = kDefaultTilePx);

/// Finds the cracks in a photo, longest first. Safe from several threads at once.
std::vector<Crack> detect_cracks(const Model& model, const Pyramid& pyramid, int tile_px = kDefaultTilePx);

}  // namespace hairline
