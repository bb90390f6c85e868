#include "camera/reconstruction.h"

#include <algorithm>

namespace hairline {

std::vector<Reconstruction> read_reconstructions(const fs::path& path) {
  if (fs::is_regular_file(path)) return read_opensfm(path);
  for (const char* inside : {".", "opensfm", "0", "sparse", "sparse/0"}) {
    const fs::path folder = (path / inside).lexically_normal();
    if (fs::exists(folder / "reconstruction.json")) return read_opensfm(folder / "reconstruction.json");
    if (fs::exists(folder / "cameras.bin") || fs::exists(folder / "cameras.txt")) return {read_colmap(folder)};
  }
  throw UsageError("{} holds neither COLMAP's cameras, images and points3D nor OpenSfM's reconstruction.json", path);
}

bool is_plausible(cv::Size2d size, cv::Point2d focal_px) {
  const auto [least, most] = std::minmax({size.width, size.height, focal_px.x, focal_px.y});
  return least >= 1 && most <= 1e6;
}

std::optional<double> reprojection_error(const Reconstruction& reconstruction) {
  double sum = 0;
  double count = 0;
  for (const PosedPhoto& photo : reconstruction.photos) {
    for (const auto& [pixel, point] : photo.observations) {
      const auto projected = pixel_from_world(photo.camera, photo.pose, reconstruction.points[point]);
      sum += projected ? cv::norm(*projected - pixel) : photo.camera.size.width;
      ++count;
    }
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace hairline
