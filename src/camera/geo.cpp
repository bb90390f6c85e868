#include "camera/geo.h"

#include "camera/camera.h"
#include "core/units.h"

namespace hairline {

GeoPosition locate(const GeoPosition& camera, const Attitude& attitude, cv::Vec3d point_m) {
  constexpr double kEquatorRadius = 6378137;
  constexpr double kEccentricitySquared = 6.69437999014e-3;
  const cv::Matx33d body_from_world =
      frame_rotation(radians(attitude.roll_deg), radians(attitude.pitch_deg), radians(attitude.yaw_deg));
  const cv::Vec3d north_east_down = body_from_world.t() * cv::Vec3d(point_m[2], point_m[0], point_m[1]);

  const double latitude = radians(camera.latitude);
  const double flattening = 1 - kEccentricitySquared * std::pow(std::sin(latitude), 2);
  const double east_radius = kEquatorRadius / std::sqrt(flattening);
  const double north_radius = east_radius * (1 - kEccentricitySquared) / flattening;
  return {.latitude = camera.latitude + degrees(north_east_down[0] / north_radius),
          .longitude = camera.longitude + degrees(north_east_down[1] / (east_radius * std::cos(latitude))),
          .altitude_m = camera.altitude_m ? std::optional(*camera.altitude_m - north_east_down[2]) : std::nullopt};
}

}  // namespace hairline
