#pragma once

#include "imaging/pixel_set.h"

namespace hairline {

enum class Thinning : uint8_t {
  kGuoHall,    ///< Keeps every line. For tracing.
  kZhangSuen,  ///< Can erase diagonals two pixels thick, but published centreline scores are defined by it.
};

/// Peels a set down to lines one pixel wide.
PixelSet thin(PixelSet skeleton, Thinning rule);

}  // namespace hairline
