#include "synth/shot.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/aruco_dictionary.hpp>

#include "synth/texture.h"

namespace hairline {
namespace {

constexpr double kGamma = 2.2;

/// The point of the wall that each pixel shows, worked out on a coarse grid and interpolated.
cv::Mat2f wall_points(const Camera& camera, const Pose& pose) {
  constexpr int kCell = 8;
  cv::Mat2f coarse(camera.size / kCell + cv::Size(3, 3));
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x) {
      const cv::Point2d pixel((x - 0.5) * kCell - 0.5, (y - 0.5) * kCell - 0.5);
      coarse(y, x) = cv::Point2f(plane_from_pixel(camera, pose, pixel).value_or(cv::Point2d()));
    }
  }
  cv::Mat2f points;
  cv::resize(coarse, points, {}, kCell, kCell, cv::INTER_LINEAR);
  return points(cv::Rect({kCell, kCell}, camera.size));
}

cv::Mat3f light_from(const cv::Mat3b& texture, const cv::Mat2f& texels) {
  cv::Mat3b seen;
  cv::remap(texture, seen, texels, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
  cv::Mat1f table(1, 256);
  for (int i = 0; i < 256; ++i) table(i) = static_cast<float>(std::pow(i / 255., kGamma));
  cv::Mat3f light;
  cv::LUT(seen, table, light);
  return light;
}

/// A marker on its sheet of paper. Each pixel is sampled 16 times, so that edges fall between pixels as they should.
void add_marker(cv::Mat3f& light, const cv::Mat2f& points, cv::Rect2d square) {
  constexpr int kCells = 6;
  cv::Mat1b cells;
  cv::aruco::getPredefinedDictionary(cv::aruco::DICT_4X4_50).generateImageMarker(0, kCells, cells);
  const auto cell_of = [&](cv::Vec2f mm) {
    return (cv::Point2d(mm[0], mm[1]) - square.tl()) * (kCells / square.width);
  };
  for (int y = 0; y + 1 < light.rows; ++y) {
    for (int x = 0; x + 1 < light.cols; ++x) {
      if (!cv::Rect2d(-1, -1, kCells + 2, kCells + 2).contains(cell_of(points(y, x)))) continue;
      float sum = 0;
      for (int i = 0; i < 16; ++i) {
        const cv::Point2f offset = (cv::Point2f(cv::Point(i, i * 7 % 16)) - cv::Point2f(7.5F, 7.5F)) / 16;
        const cv::Point2d at = cell_of(points(y, x) + (points(y, x + 1) - points(y, x)) * offset.x +
                                       (points(y + 1, x) - points(y, x)) * offset.y);
        const bool black = cv::Rect2d(0, 0, kCells, kCells).contains(at) && cells(cvFloor(at.y), cvFloor(at.x)) == 0;
        sum += black ? 0.03F : 0.8F;
      }
      light(y, x) = cv::Vec3f::all(sum / 16);
    }
  }
}

cv::Mat3b develop(cv::Mat3f light, const Optics& optics, Random& random) {
  cv::GaussianBlur(light, light, {}, optics.blur_px);
  const cv::Mat1f noise = noise_field(light.size(), {1, 1}, random);
  constexpr int kLevels = 4096;  // Of the square root of light, in which shot noise is even.
  std::vector<float> curve(kLevels);
  for (int i = 0; i < kLevels; ++i) {
    const double value = std::pow(i / (kLevels - 1.), 2);
    const double response = std::pow(value, 1.25);  // A Naka-Rushton curve that keeps mid grey where gamma has it.
    curve[i] =
        static_cast<float>(255 * (optics.finished ? 1.22 * response / (response + 0.27) : std::pow(value, 1 / kGamma)));
  }
  const float deviation = optics.noise * 0.3F;
  for (int y = 0; y < light.rows; ++y) {
    for (int x = 0; x < light.cols; ++x) {
      for (float& value : light(y, x).val) {
        value =
            curve[std::clamp(cvRound((std::sqrt(value) + deviation * noise(y, x)) * (kLevels - 1)), 0, kLevels - 1)];
      }
    }
  }
  if (optics.finished) {
    cv::Mat3f soft;
    cv::GaussianBlur(light, soft, {}, 1);
    cv::addWeighted(light, 1.5, soft, -0.5, 0, light);
  }
  cv::Mat3b photo;
  light.convertTo(photo, CV_8U);
  return photo;
}

}  // namespace

std::vector<Stroke> project(const WallCrack& crack, const Camera& camera, const Pose& pose) {
  // Far outside the frame, a lens model folds points back into it.
  const cv::Point2d corner = camera.ray_from_pixel({-0.1 * camera.size.width, -0.1 * camera.size.height});
  const auto seen = [&](cv::Point2d mm) -> std::optional<cv::Point2d> {
    const auto ray = apply(pose.ray_from_plane(), mm);
    if (!ray || (cv::norm(camera.distortion) > 0 && cv::norm(*ray) > cv::norm(corner))) return std::nullopt;
    return camera.pixel_from_ray(*ray);
  };
  std::vector<Stroke> strokes;
  for (const Stroke& stroke : crack) {
    strokes.emplace_back();
    for (size_t i = 0; i < stroke.points.size(); ++i) {
      const cv::Point2d along = tangent(stroke.points, i, 1e-3F) * 0.01;
      const cv::Point2d point = stroke.points[i];
      const auto here = seen(point);
      const auto ahead = seen(point + along);
      const auto beside = seen(point + cv::Point2d(-along.y, along.x));
      if (!here || !ahead || !beside) {
        if (!strokes.back().points.empty()) strokes.emplace_back();
        continue;
      }
      const double px_per_mm = std::abs((*ahead - *here).cross(*beside - *here)) / cv::norm(*ahead - *here) / 0.01;
      strokes.back().points.emplace_back(*here);
      strokes.back().widths.push_back(static_cast<float>(stroke.widths[i] * px_per_mm));
      strokes.back().opacities.push_back(stroke.opacities[i]);
    }
  }
  return strokes;
}

Shot shoot(const Wall& wall, const Camera& camera, const Pose& pose, const Optics& optics, Random& random) {
  const cv::Mat2f points = wall_points(camera, pose);
  const cv::Mat2f texels = points / wall.mm_per_texel;
  cv::Mat3f light = light_from(wall.texture, texels);
  cv::Mat1f raggedness;
  cv::remap(wall.raggedness, raggedness, texels, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
  std::vector<Stroke> strokes;
  for (const WallCrack& crack : wall.cracks)
    std::ranges::move(project(crack, camera, pose), std::back_inserter(strokes));
  const std::vector<Covered> cover = rasterise(strokes, camera.size, 1, raggedness);
  wall.lime_filled ? paint(light, cover, cv::Vec3f::all(0.8F)) : shade(light, cover, {});
  if (!wall.marker_mm.empty()) add_marker(light, points, wall.marker_mm);

  Shot shot{.photo = develop(light, optics, random), .mask = cv::Mat1b(camera.size, 0)};
  for (Stroke& stroke : strokes) {
    for (float& width : stroke.widths) width = std::max(width, 2.F);
    std::ranges::fill(stroke.opacities, 1.F);
  }
  for (const auto& [pixel, amount] : rasterise(strokes, camera.size, 1, raggedness))
    shot.mask(pixel) = amount >= 0.5F ? 255 : 0;
  return shot;
}

Pose aim_at(cv::Point2d target_mm, double distance_mm, cv::Point2d tilt_deg) {
  Pose pose = facing_plane(distance_mm, tilt_deg.y, tilt_deg.x);
  pose.translation -= pose.rotation * cv::Vec3d(target_mm.x, target_mm.y, 0);
  return pose;
}

}  // namespace hairline
