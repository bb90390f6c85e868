#include "camera/reconstruction.h"

#include <opencv2/core.hpp>

#include "camera/geo.h"
#include "core/files.h"
#include "core/testing.h"

namespace hairline {
namespace {

template <class... Fields>
std::string packed(Fields... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

}  // namespace

TEST(Colmap, TextAndBinaryReadAlike) {
  const Scratch scratch;
  write_file(scratch / "text/cameras.txt", "# a comment\r\n7 PINHOLE 640 480 500 510 320 240\r\n");
  write_file(scratch / "text/points3D.txt", "9 1 2 10 0 0 0 0.5 1 1\r\n");
  write_file(scratch / "text/images.txt",
             "2 1 0 0 0 0 0 0 7 none.jpg\r\n\r\n1 1 0 0 0 0 0 0 7 my photo.jpg\r\n5 5 -1 370 342 9\r\n");
  using Count = uint64_t;
  write_file(scratch / "binary/sparse/0/cameras.bin",
             packed(Count{1}, 7, 1, Count{640}, Count{480}, 500., 510., 320., 240.));
  write_file(scratch / "binary/sparse/0/points3D.bin",
             packed(Count{1}, Count{9}, 1., 2., 10., '\0', '\0', '\0', 0.5, Count{1}, 1, 1));
  const std::string images = packed(Count{1}, 1, 1., 0., 0., 0., 0., 0., 0., 7) + "my photo.jpg" +
                             packed('\0', Count{2}, 5., 5., ~Count{0}, 370., 342., Count{9});
  write_file(scratch / "binary/sparse/0/images.bin", images);
  for (const char* folder : {"text", "binary"}) {
    const Reconstruction model = read_reconstructions(scratch / folder).at(0);
    EXPECT_EQ(model.photos.back().name, "my photo.jpg");
    EXPECT_NEAR(reprojection_error(model).value(), 0, 1e-9);
  }
  write_file(scratch / "binary/sparse/0/images.bin", images.substr(0, images.size() - 3));
  EXPECT_TRUE(refuses([&] { read_reconstructions(scratch / "binary"); }, "images.bin: it ends too early"));
}

TEST(Colmap, BlankLinesAndLineEndsChangeNothing) {
  const Scratch scratch;
  write_file(scratch / "cameras.txt", "\xEF\xBB\xBF\r7\tpinhole 640 480 500 510 320 240\r");
  write_file(scratch / "points3D.txt", "9 1 2 10 0 0 0 0.5 1 1");
  write_file(scratch / "images.txt", "2 1 0 0 0 0 0 0 7 none.jpg\n1 1 0 0 0 0 0 0 7 a.jpg\n\n\n370 342 9\n\n");
  const Reconstruction model = read_colmap(scratch / "");
  ASSERT_EQ(model.photos.size(), 2);
  EXPECT_EQ(model.photos[1].observations.size(), 1);
  for (const auto& [camera, words] : {std::pair("7 PINHOLE 640 480 500,5 510 320 240", "line 2: expected a number"),
                                      std::pair("7 PINHOLE 640 480 500 510 320 240 0.1", "too many numbers"),
                                      std::pair("7 PINHOLE 4294967936 480 500 510 320 240", "1 to 1,000,000"),
                                      std::pair("7.5 PINHOLE 640 480 500 510 320 240", "whole number")}) {
    write_file(scratch / "cameras.txt", std::string("\n") + camera);
    EXPECT_TRUE(refuses([&] { read_colmap(scratch / ""); }, words));
  }
  write_file(scratch / "cameras.bin", packed(~uint64_t{0}, 7, 0, uint64_t{640}, uint64_t{480}, double{NAN}));
  EXPECT_TRUE(refuses([&] { read_colmap(scratch / ""); }, "cameras.bin: it is damaged"));
}

TEST(OpenSfm, RefusesWhatIsNoCameraOrPose) {
  const Scratch scratch;
  const auto read = [&](std::string_view width, std::string_view translation) {
    write_file(scratch / "a.json", std::format(R"([{{"cameras": {{"c": {{"width": {}, "height": 480, "focal": 1}}}},
        "shots": {{"a.jpg": {{"camera": "c", "rotation": [0, 0, 0], "translation": [{}]}}}}}}])",
                                               width, translation));
    return read_opensfm(scratch / "a.json").at(0).photos.at(0);
  };
  EXPECT_EQ(read("640", "1.5, 2, 3").camera.focal.x, 640);
  EXPECT_TRUE(refuses([&] { read("1e300", "1, 2, 3"); }, "1 to 1,000,000"));
  EXPECT_TRUE(refuses([&] { read("640", "1,5, 2, 3"); }, "decimal points"));
  EXPECT_TRUE(refuses([&] { read("640", "1; 2; 3"); }, "a.json, line 2: not valid JSON"));
}

TEST(Georeference, RecoversScaleAndPlacesOtherPoints) {
  const GeoPosition origin{.latitude = -33, .longitude = 151, .altitude_m = 20};
  const auto truth = [&](cv::Vec3d point) { return displaced(origin, 2.5 * (frame_rotation(0.3, -1, 2) * point)); };
  const auto fit = [&](const std::vector<cv::Vec3d>& centres) {
    std::vector<GeoPosition> positions;
    positions.reserve(centres.size());
    for (const cv::Vec3d& centre : centres) positions.push_back(truth(centre));
    return fit_georeference(centres, positions).value();
  };
  const Georeference grid = fit({{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {4, 3, 0}});
  EXPECT_NEAR(grid.metres_per_unit, 2.5, 1e-4);
  EXPECT_TRUE(grid.oriented);
  EXPECT_LT(cv::norm(offset_between(truth({1, 1, 5}), grid.position_of({1, 1, 5}))), 1e-3);
  EXPECT_FALSE(fit({{0, 0, 0}, {4, 0, 0}, {8, 0, 0}}).oriented);
}

}  // namespace hairline
