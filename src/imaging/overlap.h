#pragma once

#include <optional>

#include "imaging/features.h"

namespace hairline {

/// The true matches between two photos.
struct PhotoOverlap {
  std::vector<Match> on_plane;   ///< Those that one homography explains.
  std::vector<Match> off_plane;  ///< Those that it does not, but that move as their neighbours do: parallax.
};

/// Empty unless the photos show the same concrete. Features alone do not prove that, since formwork prints the same
/// pattern on many walls, so the grain between the features must agree too.
std::optional<PhotoOverlap> find_overlap(const Features& a, const Features& b);

}  // namespace hairline
