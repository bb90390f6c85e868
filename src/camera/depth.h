#pragma once

#include "camera/reconstruction.h"
#include "camera/surface.h"

namespace hairline {

/// The surface that a posed photo shows, in the reconstruction's unit. Around each pixel it is the plane through the
/// nearest points that the photo sees. `camera` is the photo's for its upright pixels, and `pose` goes with it.
Surface reconstructed_surface(const Reconstruction& reconstruction, const PosedPhoto& photo, const Camera& camera,
                              const Pose& pose);

}  // namespace hairline
