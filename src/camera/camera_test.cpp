#include <opencv2/core.hpp>

#include "camera/flight_plan.h"
#include "camera/geo.h"
#include "camera/scale_sources.h"
#include "core/files.h"
#include "core/testing.h"

namespace hairline {
namespace {

Camera wide_lens() {
  return {.size = {4000, 3000},
          .focal = {2900, 2910},
          .centre = {2010, 1480},
          .distortion = {-0.2, 0.08, 0.001, -0.002, -0.01, 0, 0, 0}};
}

Metadata air2() {
  return {.make = "DJI", .model = "FC3170", .recorded_size = {4000, 3000}, .focal_mm = 4.5, .focal_35mm = 24};
}

PhotoCamera camera_of(const Metadata& metadata, cv::Size size, const std::optional<Calibration>& calibration = {}) {
  return find_camera(metadata, size, calibration, load_camera_table());
}

double focal(const Metadata& metadata, cv::Size size) { return camera_of(metadata, size).camera.value().focal.x; }

PhotoScale scale_of(const ScaleSettings& settings, const Metadata& metadata = air2()) {
  return find_scale(settings,
                    {.size = {4000, 3000}, .metadata = metadata, .camera = camera_of(metadata, {4000, 3000})});
}

}  // namespace

TEST(Camera, TurnsWithItsPhoto) {
  // Orientation 6 turns the picture clockwise: (x, y) goes to (height - 1 - y, x).
  const cv::Point2d stored = wide_lens().pixel_from_ray({0.5, -0.3});
  const cv::Point2d upright = wide_lens().upright(Orientation(6)).pixel_from_ray({0.3, 0.5});
  EXPECT_LT(cv::norm(upright - cv::Point2d(2999 - stored.y, stored.x)), 1e-9);
}

TEST(Geo, RollPastStraightDownChangesNothingOnTheAxis) {
  const GeoPosition camera{.latitude = 50, .longitude = 8, .altitude_m = 100};
  const GeoPosition east = locate(camera, {.yaw_deg = 90, .pitch_deg = -30, .roll_deg = 180}, {0, 0, 100});
  EXPECT_NEAR((east.longitude - 8) * 71'696, 86.6, 0.01);  // Metres in a degree at this latitude.
  EXPECT_NEAR(east.latitude, 50, 1e-9);
  EXPECT_NEAR(east.altitude_m.value(), 50, 1e-9);
}

TEST(Geo, TheLaserLeadsToTheTargetThatTheDroneRecorded) {
  const fs::path file = public_data("metadata/H20N_DJI_0006_R.JPG");
  if (!fs::exists(file)) GTEST_SKIP() << "needs " << file;
  const Metadata m = read_metadata(read_file(file));
  const GeoPosition target = locate(m.position.value(), m.attitude.value(), {0, 0, m.laser_range_m.value()});
  EXPECT_LT(std::hypot((target.latitude - 22.5960255) * 110'740, (target.longitude - 114.0066452) * 102'820,
                       target.altitude_m.value() - 47),
            0.5);
}

TEST(PhotoCamera, FollowsResizingShapeAndZoom) {
  EXPECT_DOUBLE_EQ(focal(air2(), {4000, 3000}), 2910);
  EXPECT_DOUBLE_EQ(focal(air2(), {1000, 750}), 2910. / 4);
  EXPECT_DOUBLE_EQ(focal(air2(), {4000, 1800}), 2910);
  EXPECT_DOUBLE_EQ(focal(air2(), {3000, 4000}), 2910);
  Metadata other = air2();
  other.recorded_size = {8000, 4500};
  EXPECT_DOUBLE_EQ(focal(other, {8000, 4500}), 2 * 2910);
  other.digital_zoom = 2;
  EXPECT_DOUBLE_EQ(focal(other, {8000, 4500}), 4 * 2910);
  EXPECT_FALSE(camera_of(air2(), {1500, 1400}).camera);
}

TEST(PhotoCamera, APhonesEquivalentFocalLengthIsTheLastResort) {
  Metadata phone{
      .make = "Apple", .model = "iPhone", .recorded_size = {4032, 3024}, .focal_35mm = 52, .digital_zoom = 2};
  const Camera camera = camera_of(phone, {4032, 3024}).camera.value();
  EXPECT_NEAR(camera.focal.x, 52 / 43.27 * 5040, 1);
  EXPECT_GT(camera.focal_error, 0.1);
  phone.make = "Other";
  EXPECT_FALSE(camera_of(phone, {4032, 3024}).camera);
}

TEST(PhotoCamera, ACalibrationIsUsedOnlyWhereItFits) {
  Calibration calibration{.camera = wide_lens(), .model = "FC3170", .focal_mm = 4.5};
  EXPECT_DOUBLE_EQ(camera_of(air2(), {2000, 1500}, calibration).camera.value().focal.x, 1450);
  for (const Calibration& other :
       {Calibration{.camera = wide_lens(), .model = "FC7303"}, Calibration{.camera = wide_lens(), .focal_mm = 9},
        Calibration{.camera = Camera::ideal({640, 480}, 536)}}) {
    const PhotoCamera found = camera_of(air2(), {4000, 3000}, other);
    EXPECT_EQ(found.camera.value().source, "camera table");
    EXPECT_TRUE(found.notes.at(0).starts_with("the camera file was not used"));
  }
}

TEST(PhotoCamera, ReadsRealDewarpDataFromAShrunkenPhoto) {
  const fs::path file = public_data("sequences/p4rtk/images/100_0005_0018.tif");
  if (!fs::exists(file)) GTEST_SKIP() << "needs " << file;
  const Camera camera = camera_of(read_metadata(read_file(file)), {1368, 912}).camera.value();
  EXPECT_NEAR(camera.focal.x, 3657.02 / 4, 1e-6);
  EXPECT_NEAR(camera.centre.y, 455.5 + 23.1 / 4, 1e-6);
  EXPECT_NEAR(camera.distortion[0], -0.267098, 1e-9);
}

TEST(CalibrationFile, RoundTrips) {
  const Scratch scratch;
  write_calibration(scratch / "camera.yml", {.camera = wide_lens(), .model = "L1D-20c", .focal_mm = 10.26});
  const Calibration read = read_calibration(scratch / "camera.yml");
  EXPECT_EQ(read.camera.matrix(), wide_lens().matrix());
  EXPECT_EQ(read.camera.distortion, wide_lens().distortion);
  EXPECT_EQ(read.model, "L1D-20c");
}

TEST(CalibrationFile, TakesOtherToolsLayoutsButNoneThatItWouldMisread) {
  const Scratch scratch;
  const auto read = [&](const std::string& matrix, const std::string& rest) {
    write_file(scratch / "a.yml", "%YAML:1.0\nimage_width: 640\nimage_height: 480\ncamera_matrix: " + matrix +
                                      "\ndistortion_coefficients: " + rest);
    return read_calibration(scratch / "a.yml").camera;
  };
  const std::string rows = "[[500, 0, 320], [0, 510, 240], [0, 0, 1]]";
  EXPECT_EQ(read(rows, "[[-0.2, 0.1, 0, 0, 0]]\ndistortion_model: plumb_bob").focal, cv::Point2d(500, 510));
  EXPECT_TRUE(
      refuses([&] { read(rows, "[0.1, 0, 0, 0]\ndistortion_model: equidistant"); }, "line 6: distortion_model"));
  EXPECT_TRUE(refuses([&] { read(rows, "[-0,2, 0,1, 0, 0, 0]"); }, "line 5: distortion_coefficients"));
  EXPECT_TRUE(refuses([&] { read(rows, "[-0,2, 0, 0, 0]"); }, "decimal points"));
  EXPECT_TRUE(refuses([&] { read("[500, 0, 0, 0, 510, 0, 320, 240, 1]", "[0, 0, 0, 0]"); }, "[fx, 0, cx]"));
  EXPECT_TRUE(refuses([&] { read("[500, 0, 2000, 0, 510, 1500, 0, 0, 1]", "[0, 0, 0, 0]"); }, "outside"));
}

TEST(Scale, VariesAcrossATiltedPhoto) {
  const Scale scale = scale_of({.distance = UncertainLength{2910, 0.15}, .tilt_deg = cv::Point2d(0, 30)}).scale.value();
  const cv::Matx22d centre = scale.stretch_at(scale.camera.centre).value();
  EXPECT_NEAR(mm_across(centre, {0, 1}), 1, 1e-3);
  EXPECT_NEAR(mm_across(centre, {1, 0}), 1 / std::cos(radians(30)), 1e-3);
  EXPECT_GT(scale.mm_per_px({2000, 0}), 2 * scale.mm_per_px({2000, 2999}).value());
  EXPECT_NEAR(scale.error_at(scale.camera.centre), 0.16, 0.01);
}

TEST(Scale, ALaserBeatsATypedDistanceAndADisagreementIsNoted) {
  Metadata metadata = air2();
  metadata.laser_range_m = 5.82;
  const PhotoScale found = scale_of({.distance = UncertainLength{2000, 0.15}}, metadata);
  EXPECT_EQ(found.scale.value().source, "laser");
  EXPECT_NEAR(found.scale.value().mm_per_px({2000, 1500}).value(), 2, 1e-6);
  EXPECT_TRUE(found.notes.at(0).starts_with("scales disagree"));
}

TEST(Scale, IsNeverGuessed) {
  EXPECT_FALSE(scale_of({}).scale);
  EXPECT_FALSE(scale_of({.distance = UncertainLength{2000, 0.15}}, {}).scale);
  EXPECT_FALSE(scale_of({.gsd = UncertainLength{0.2, 0.05}, .tilt_deg = cv::Point2d(0, 30)}, {}).scale);
}

TEST(FlightPlan, CoversTheSurfaceAtTheOverlapAsked) {
  const FlightPlan plan = plan_flight(load_camera_table()[0], {.surface_mm = {30'000, 8000}, .distance_mm = 5000});
  EXPECT_NEAR(plan.mm_per_px, 1.72, 0.01);
  EXPECT_EQ(plan.grid, cv::Size(8, 3));
  EXPECT_NEAR(plan.waypoints_mm[0].x, plan.footprint_mm.width / 2, 1e-6);
  EXPECT_NEAR(plan.waypoints_mm[7].x, 30'000 - plan.footprint_mm.width / 2, 1e-6);
  EXPECT_LE(plan.waypoints_mm[1].x - plan.waypoints_mm[0].x, plan.footprint_mm.width / 2);
  EXPECT_EQ(plan.waypoints_mm[8].x, plan.waypoints_mm[7].x);
  EXPECT_NE(plan.warnings.at(0).find("too coarse to grade"), std::string::npos);
}

}  // namespace hairline
