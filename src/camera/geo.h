#pragma once

#include <opencv2/core/matx.hpp>

#include "media/metadata.h"

namespace hairline {

/// Where a point lies that is `point_m` from a camera, in the camera's frame. It takes the WGS 84 ellipsoid as flat
/// around the camera, which is good to a centimetre within 300 m.
GeoPosition locate(const GeoPosition& camera, const Attitude& attitude, cv::Vec3d point_m);

}  // namespace hairline
