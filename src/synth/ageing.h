#pragma once

#include "synth/wall.h"

namespace hairline {

/// One wall at two inspections.
struct WallHistory {
  Wall earlier;
  Wall later;  ///< Its new cracks come last, so that the others have the same places in both lists.
  std::vector<std::string> changes;  ///< For each later crack: `new`, `longer`, `wider` or `unchanged`.
};

/// Makes a `share` of the wall's cracks change, in turn: new, 30 % longer, or one texel wider. The later wall also has
/// other stains, with streaks, and a shadow across it.
WallHistory age_wall(const Wall& wall, double share, Random& random);

}  // namespace hairline
