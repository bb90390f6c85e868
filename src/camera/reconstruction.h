#pragma once

#include "camera/camera.h"
#include "core/error.h"

namespace hairline {

struct Observation {
  cv::Point2d pixel;
  size_t point;
};

struct PosedPhoto {
  std::string name;
  Camera camera;  ///< For the picture as stored, before any EXIF rotation, at the size that was reconstructed.
  Pose pose;
  std::vector<Observation> observations;  ///< Empty where the format does not hold them.
};

/// Cameras and points from structure from motion, in a frame and unit of their own.
struct Reconstruction {
  std::vector<PosedPhoto> photos;
  std::vector<cv::Vec3d> points;
};

/// Reads a COLMAP model, as text or binary, or OpenSfM's reconstruction.json, from `path` or a usual subfolder of it.
std::vector<Reconstruction> read_reconstructions(const fs::path& path);

Reconstruction read_colmap(const fs::path& folder);
std::vector<Reconstruction> read_opensfm(const fs::path& file);

/// What the two readers ask of a camera.
bool is_plausible(cv::Size2d size, cv::Point2d focal_px);
inline constexpr std::string_view kImplausibleCamera = "a camera's size and focal length must be 1 to 1,000,000 pixels";

/// These take one camera with radial distortion k1 for all the photos.
void write_colmap(const fs::path& folder, const Reconstruction& reconstruction);
void write_opensfm(const fs::path& file, const Reconstruction& reconstruction);

/// The mean distance in pixels between observations and their points' projections; empty where there are none.
std::optional<double> reprojection_error(const Reconstruction& reconstruction);

}  // namespace hairline
