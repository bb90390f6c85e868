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
