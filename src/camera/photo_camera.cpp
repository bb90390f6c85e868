#include "camera/photo_camera.h"

#include <algorithm>

#include "core/text.h"

namespace hairline {
namespace {

double aspect(cv::Size size) { return 1. * std::max(size.width, size.height) / std::min(size.width, size.height); }

bool close(double a, double b, double tolerance = 0.012) { return std::abs(a / b - 1) < tolerance; }

bool is_camera_shape(cv::Size size) {
  return std::ranges::any_of(std::array{4. / 3, 3. / 2, 16. / 9},
                             [&](double shape) { return close(aspect(size), shape); });
}

/// A camera's other picture shapes are the largest that fit in the middle of its full one. A photo that an editor
/// turned on its side has lost the direction of the turn, so only what is symmetric carries over.
Camera fit_shape(Camera full, cv::Size size) {
  if ((size.width > size.height) != (full.size.width > full.size.height)) {
    const cv::Vec<double, 8> radial = full.distortion.mul({1, 1, 0, 0, 1, 1, 1, 1});
    full = Camera::ideal({full.size.height, full.size.width}, full.focal.x, full.focal_error, full.source);
    full.distortion = radial;
  }
  return full.rescaled(std::max(1. * size.width / full.size.width, 1. * size.height / full.size.height), size);
}

std::string misfit(const Calibration& calibration, const Metadata& metadata, cv::Size shot) {
  const cv::Size size = calibration.camera.size;
  const bool both_named = !calibration.model.empty() && !metadata.model.empty();
  if (both_named && lower_case(calibration.model) != lower_case(metadata.model)) {
    return std::format("it is for a {}, and this photo is from a {}", calibration.model, metadata.model);
  }
  if (calibration.focal_mm > 0 && metadata.focal_mm && !close(calibration.focal_mm, *metadata.focal_mm, 0.02)) {
    return std::format("it is for a focal length of {:g} mm, and this photo's is {:g} mm", calibration.focal_mm,
                       *metadata.focal_mm);
  }
  const bool same_length = std::max(shot.width, shot.height) == std::max(size.width, size.height);
  if (shot == size || ((both_named || same_length) && is_camera_shape(shot))) return {};
  return std::format("it is for {} x {} pixels, and this photo was taken at {} x {}", size.width, size.height,
                     shot.width, shot.height);
}

std::optional<Camera> from_dewarp(const Metadata& metadata, cv::Size shot) {
  const std::vector<double>& d = metadata.dewarp;
  if (d.empty() || metadata.recorded_size.empty()) return std::nullopt;
  Camera camera = Camera::ideal(shot, d[0], metadata.dewarped ? 0.03 : 0.01, "DewarpData");
  if (metadata.dewarped) return camera;
  camera.focal.y = d[1];
  camera.centre += cv::Point2d(d[2], d[3]);
  std::copy(d.begin() + 4, d.end(), camera.distortion.val);
  return camera;
}

std::optional<Camera> from_table(const Metadata& metadata, cv::Size shot, const std::vector<KnownCamera>& table) {
  const auto row = std::ranges::find(table, metadata.model, &KnownCamera::exif_model);
  if (row == table.end() || !(is_camera_shape(shot) || close(aspect(shot), aspect(row->pixels)))) return std::nullopt;
  const double lens_change = metadata.focal_mm.value_or(row->focal_mm) / row->focal_mm;
  return fit_shape(Camera::ideal(row->pixels, row->focal_px() * lens_change, 0.04, "camera table"), shot);
}

std::optional<Camera> from_exif(const Metadata& metadata, cv::Size shot) {
  std::optional<double> from_35mm;
  if (metadata.focal_35mm && is_camera_shape(shot)) {  // Defined by the diagonal; 16:9 is a crop of 4:3.
    const double shape = aspect(shot) > 1.6 ? 4. / 3 : aspect(shot);
    from_35mm = *metadata.focal_35mm / 43.27 * std::max(shot.width, shot.height) * std::hypot(1, 1 / shape);
  }
  // Figures in pixels go stale where an editor resizes a photo and corrects its recorded size.
  const auto believable = [&](double px) {
    return !metadata.recorded_size.empty() && (!from_35mm || close(px, *from_35mm, 0.2));
  };
  if (metadata.maker_focal_px && believable(*metadata.maker_focal_px)) {
    return Camera::ideal(shot, *metadata.maker_focal_px, 0.03, "maker's focal length");
  }
  if (const double px = metadata.focal_mm.value_or(0) * metadata.sensor_px_per_mm.value_or(0);
      px > 0 && believable(px)) {
    return Camera::ideal(shot, px, 0.05, "EXIF sensor resolution");
  }
  return from_35mm ? std::optional(Camera::ideal(shot, *from_35mm, 0.13, "35 mm equivalent")) : std::nullopt;
}

/// The camera for the picture as it was shot, at `shot` pixels.
PhotoCamera find_shot_camera(const Metadata& metadata, cv::Size shot, const std::optional<Calibration>& calibration,
                             const std::vector<KnownCamera>& table) {
  PhotoCamera found;
  double zoom = metadata.digital_zoom;
  if (calibration) {
    if (const std::string problem = misfit(*calibration, metadata, shot); !problem.empty()) {
      found.notes.push_back("the camera file was not used: " + problem);
    } else {
      found.camera = fit_shape(calibration->camera, shot);
      zoom /= calibration->digital_zoom;
    }
  }
  if (!found.camera) found.camera = from_dewarp(metadata, shot);
  if (!found.camera) found.camera = from_table(metadata, shot, table);
  if (!found.camera) found.camera = from_exif(metadata, shot);
  if (!found.camera) {
    found.notes.emplace_back("the focal length is unknown");
    return found;
  }
  if (found.camera->source == "35 mm equivalent" && zoom > 1) {
    // Apple counts digital zoom into the equivalent, drones do not, and other makers differ.
    const std::string make = lower_case(metadata.make);
    if (make == "apple") zoom = 1;
    if (make != "apple" && make != "dji" && make != "hasselblad" && make != "skydio") {
      found.notes.emplace_back("with digital zoom, the focal length of this camera is unknown");
      found.camera.reset();
      return found;
    }
  }
  found.camera = found.camera->rescaled(zoom, shot);
  return found;
}

}  // namespace

PhotoCamera find_camera(const Metadata& metadata, cv::Size upright_size, const std::optional<Calibration>& calibration,
                        const std::vector<KnownCamera>& table) {
  const Orientation orientation(metadata.orientation);
  const cv::Size stored = orientation.turned(upright_size);
  const cv::Size shot = metadata.recorded_size.empty() ? stored : metadata.recorded_size;
  const bool trimmed = stored.width == shot.width || stored.height == shot.height;
  if (!close(aspect(stored), aspect(shot)) && !trimmed) {
    return {.notes = {std::format("it was cropped from {} x {} pixels, so its focal length is unknown", shot.width,
                                  shot.height)}};
  }
  PhotoCamera found = find_shot_camera(metadata, shot, calibration, table);
  if (!found.camera) return found;
  found.camera = (trimmed ? found.camera->rescaled(1, stored) : fit_shape(*found.camera, stored)).upright(orientation);
  return found;
}

}  // namespace hairline
