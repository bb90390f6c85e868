// What must hold for any camera, pose and place, tried on seeded draws.

#include <opencv2/calib3d.hpp>

#include "camera/geo.h"
#include "camera/photo_camera.h"
#include "camera/surface.h"
#include "core/random.h"
#include "core/testing.h"
#include "core/units.h"

namespace hairline {
namespace {

void for_each_seed(const std::function<void(Random&)>& check) {
  for (uint64_t seed = 0; seed < 300 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    check(random);
  }
}

/// From a wide lens with strong barrel distortion to a long one.
Camera any_camera(Random& random) {
  const cv::Size size(random.integer(1000, 8000), random.integer(1000, 6000));
  Camera camera = Camera::ideal(size, std::hypot(size.width, size.height) * random.log_uniform(0.6F, 3));
  camera.focal.y *= random.uniform(0.99F, 1.01F);
  camera.centre += cv::Point2d{random.normal(15), random.normal(15)};
  const double k1 = random.uniform(-0.27F, 0.15F);
  camera.distortion = {k1, -0.4 * k1, random.normal(1e-3F), random.normal(1e-3F), 0.04 * k1, random.normal(0.01F),
                       0,  0};
  return camera;
}

cv::Point2d any_pixel(Random& random, cv::Size size) {
  return {random.uniform() * (size.width - 1.), random.uniform() * (size.height - 1.)};
}

Pose any_view_of_a_wall(Random& random) {
  const cv::Vec3d view{random.uniform(1000, 9000), random.uniform(-20, 20), random.uniform(-20, 20)};
  Pose pose = facing_plane(view[0], view[1], view[2]);
  pose.rotation = frame_rotation(0, 0, random.angle()) * pose.rotation;
  return pose;
}

GeoPosition any_place(Random& random) {
  return {random.uniform(-75, 75), random.chance(0.2F) ? 179.9999 : random.uniform(-180, 180), random.uniform(0, 3000)};
}

cv::Vec3d any_vector(Random& random, float most) {
  return {random.uniform(-most, most), random.uniform(-most, most), random.uniform(-most, most)};
}

}  // namespace

TEST(AnyCamera, ProjectsAsOpenCVDoesAndBack) {
  for_each_seed([](Random& random) {
    const Camera camera = any_camera(random);
    const Pose pose = any_view_of_a_wall(random);
    const cv::Point2d pixel = any_pixel(random, camera.size);
    const cv::Point2d on_wall = apply(pose.ray_from_plane().inv(), camera.ray_from_pixel(pixel)).value();
    const cv::Point3d point(on_wall.x, on_wall.y, 0);
    cv::Vec3d rotation;
    cv::Rodrigues(pose.rotation, rotation);
    std::vector<cv::Point2d> expected;
    cv::projectPoints(std::vector{point}, rotation, pose.translation, camera.matrix(), camera.distortion, expected);
    EXPECT_LT(cv::norm(expected[0] - pixel), 1e-4);
    EXPECT_LT(cv::norm(pixel_from_world(camera, pose, point).value() - pixel), 1e-4);
    EXPECT_FALSE(pixel_from_world(camera, pose, 2 * pose.centre() - cv::Vec3d(point)));
  });
}

TEST(AnyCamera, TurnsAsItsPhotoDoesInEachOrientation) {
  for_each_seed([](Random& random) {
    Camera camera = any_camera(random);
    camera = camera.rescaled(0.01, camera.size / 100);
    const Pose pose = any_view_of_a_wall(random);
    const cv::Point pixel = any_pixel(random, camera.size);
    const cv::Point2d on_wall = apply(pose.ray_from_plane().inv(), camera.ray_from_pixel(pixel)).value();
    cv::Mat3b stored(camera.size, cv::Vec3b());
    stored(pixel)[0] = 255;
    for (int tag = 1; tag <= 8; ++tag) {
      const Orientation turn(tag);
      const Camera upright =
          find_camera({.orientation = tag}, turn.turned(camera.size), Calibration{camera}, {}).camera.value();
      const cv::Point2d seen = pixel_from_world(upright, pose.upright(turn), {on_wall.x, on_wall.y, 0}).value();
      EXPECT_LT(cv::norm(seen - cv::Point2d(cv::Point(seen))), 1e-6);
      EXPECT_EQ(turn.upright(stored)(cv::Point(seen))[0], 255) << "orientation " << tag;
    }
  });
}

TEST(AnyCamera, ResizesAboutThePhotosCorner) {
  for_each_seed([](Random& random) {
    const Camera camera = any_camera(random);
    const int factor = random.integer(2, 5);
    const cv::Point2d ray = camera.ray_from_pixel(any_pixel(random, camera.size));
    const cv::Point2d half(0.5, 0.5);
    const cv::Point2d larger = camera.rescaled(factor, camera.size * factor).pixel_from_ray(ray);
    EXPECT_LT(cv::norm(larger + half - (camera.pixel_from_ray(ray) + half) * factor), 1e-6);
  });
}

TEST(AnyWall, GivesALineItsTrueWidthFromAnyView) {
  for_each_seed([](Random& random) {
    const Camera camera = any_camera(random);
    const Pose pose = any_view_of_a_wall(random);
    const Scale scale = levelled({.camera = camera, .surface_from_ray = pose.ray_from_plane().inv()});
    const cv::Point2d pixel = any_pixel(random, camera.size);
    const cv::Point2d start = apply(pose.ray_from_plane().inv(), camera.ray_from_pixel(pixel)).value();
    const double angle = random.angle();
    const cv::Point2d along(std::cos(angle), std::sin(angle));
    const auto step = [&](cv::Point2d mm) {
      return pixel_from_world(camera, pose, {start.x + mm.x, start.y + mm.y, 0}).value() - pixel;
    };
    constexpr double kWidthMm = 0.3;
    const cv::Point2d direction = step(along) / cv::norm(step(along));
    const double width_px = std::abs(direction.cross(step(cv::Point2d(-along.y, along.x) * kWidthMm)));
    const Surface surface = flat_surface(scale);
    const Spot spot = surface.at(pixel).value();
    EXPECT_NEAR(width_px * mm_across(spot.stretch, direction), kWidthMm, 0.005 * kWidthMm);
    EXPECT_NEAR(cv::norm(surface.at(pixel + step(20 * along)).value().point - spot.point), 20, 1e-3);
    EXPECT_NEAR(spot.off_square_deg, degrees(std::acos(pose.rotation(2, 2))), 1e-6);
    EXPECT_NEAR(mm_per_unit(scale, surface).value(), 1, 1e-9);
  });
}

TEST(AnyPlace, KeepsOffsetsAndRangesAlsoAcrossTheDateLine) {
  for_each_seed([](Random& random) {
    const GeoPosition origin = any_place(random);
    const cv::Vec3d offset = any_vector(random, 200);
    EXPECT_TRUE(checked_position(displaced(origin, offset)));
    EXPECT_LT(cv::norm(offset_between(origin, displaced(origin, offset)) - offset), 1e-6);
    const Attitude aim{random.uniform(-180, 180), random.uniform(-90, 90), random.uniform(-180, 180)};
    const double level = 50 * std::cos(radians(aim.pitch_deg));
    const cv::Vec3d ahead(level * std::cos(radians(aim.yaw_deg)), level * std::sin(radians(aim.yaw_deg)),
                          -50 * std::sin(radians(aim.pitch_deg)));
    EXPECT_LT(cv::norm(offset_between(origin, locate(origin, aim, {0, 0, 50})) - ahead), 1e-6);
  });
}

TEST(AnyReconstruction, IsScaledAndPlacedByItsCameras) {
  for_each_seed([](Random& random) {
    const GeoPosition origin = any_place(random);
    const cv::Vec3d angles = any_vector(random, 3);
    const double metres = random.log_uniform(0.01F, 5);
    const auto truth = [&](cv::Vec3d point) {
      return displaced(origin, metres * (frame_rotation(angles[0], angles[1], angles[2]) * point));
    };
    std::vector<cv::Vec3d> centres(random.integer(4, 12));
    std::vector<GeoPosition> positions;
    positions.reserve(centres.size());
    for (cv::Vec3d& centre : centres) positions.push_back(truth(centre = any_vector(random, 10)));
    const Georeference fit = fit_georeference(centres, positions).value();
    EXPECT_NEAR(fit.metres_per_unit / metres, 1, 1e-4);
    const cv::Vec3d point = any_vector(random, 10);
    EXPECT_LT(cv::norm(offset_between(truth(point), fit.position_of(point))), 0.01);
  });
}

}  // namespace hairline
