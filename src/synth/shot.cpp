#include "synth/shot.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/aruco_dictionary.hpp>

#include "core/units.h"
#include "imaging/sample.h"
#include "synth/texture.h"

namespace hairline {
namespace {

constexpr double kGamma = 2.2;

/// The place on the wall that each pixel shows.
cv::Mat2f wall_points(const Wall& wall, const Camera& camera, const Pose& pose) {
  const cv::Vec3d eye = pose.centre();
  const cv::Matx33d world_from_camera = pose.rotation.t();
  const cv::Point2d middle = wall.section.hit(eye, world_from_camera * cv::Vec3d(0, 0, 1)).value_or(cv::Point2d());
  const double reach = 3 * wall.mm_per_texel * std::max(camera.size.width, camera.size.height);
  std::vector<cv::Mat1f> planes = interpolate_map(camera.size, [&](cv::Point2d pixel) {
    const cv::Point2d ray = camera.ray_from_pixel(pixel);
    const cv::Point2d point = wall.section.hit(eye, world_from_camera * cv::Vec3d(ray.x, ray.y, 1)).value_or(middle);
    return cv::Vec3d(std::clamp(point.x, middle.x - reach, middle.x + reach),
                     std::clamp(point.y, middle.y - reach, middle.y + reach), 0);
  });
  planes.pop_back();
  cv::Mat2f points;
  cv::merge(planes, points);
  return points;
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
  cv::multiply(light, cv::Scalar(optics.tint * optics.exposure), light);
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

/// A crack as it lies in a photo, in pixels.
std::vector<Stroke> project(const WallCrack& crack,
                            const std::function<std::optional<cv::Point2d>(cv::Point2d)>& seen) {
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

}  // namespace

std::optional<cv::Point2d> pixel_from_wall(const Wall& wall, const Camera& camera, const Pose& pose,
                                           cv::Point2d on_wall) {
  const cv::Vec3d point = pose.rotation * wall.section.point(on_wall) + pose.translation;
  if (point[2] <= 0 || !wall.section.faces(on_wall, pose.centre())) return std::nullopt;
  const cv::Point2d ray(point[0] / point[2], point[1] / point[2]);
  // Far outside the frame, a lens model folds points back into it.
  if (camera.distortion[0] != 0 && cv::norm(ray) > 1.45 * cv::norm(camera.centre) / camera.focal.x) return std::nullopt;
  return camera.pixel_from_ray(ray);
}

Shot shoot(const Wall& wall, const Camera& camera, const Pose& pose, const Optics& optics, Random& random) {
  const cv::Mat2f points = wall_points(wall, camera, pose);
  const cv::Mat2f texels = points / wall.mm_per_texel;
  const cv::Rect area = cv::boundingRect(texels.reshape(2, 1)) + cv::Size(2, 2);
  cv::Mat3f light = light_from(texture_of(wall, area), texels - cv::Scalar(area.x, area.y));
  // Whole periods are taken off first, since remap cannot reach beyond 32,767.
  const cv::Size period = wall.raggedness.size() * 2;
  cv::Mat1f raggedness;
  cv::remap(wall.raggedness, raggedness,
            texels - cv::Scalar(area.x - area.x % period.width, area.y - area.y % period.height), cv::noArray(),
            cv::INTER_LINEAR, cv::BORDER_REFLECT);

  const auto seen = [&](cv::Point2d point) { return pixel_from_wall(wall, camera, pose, point); };
  Shot shot{.mask = cv::Mat1b(camera.size, 0)};
  std::vector<Stroke> strokes;
  for (size_t i = 0; i < wall.cracks.size(); ++i) {
    const auto in_view = [&](const Stroke& stroke) {
      return std::ranges::any_of(stroke.points,
                                 [&](cv::Point2f point) { return area.contains(point / wall.mm_per_texel); });
    };
    if (std::ranges::none_of(wall.cracks[i], in_view)) continue;
    shot.cracks[i] = project(wall.cracks[i], seen);
    strokes.insert(strokes.end(), shot.cracks[i].begin(), shot.cracks[i].end());
  }
  const std::vector<Covered> cover = rasterise(strokes, camera.size, 1, raggedness);
  wall.lime_filled ? paint(light, cover, cv::Vec3f::all(0.8F)) : shade(light, cover, {});
  constexpr float kShadeEdgePx = 5;
  shade(light, rasterise(project(wall.shades, seen), camera.size, kShadeEdgePx), {});
  if (!wall.marker_mm.empty()) add_marker(light, points, wall.marker_mm);

  shot.photo = develop(light, optics, random);
  for (Stroke& stroke : strokes) {
    for (float& width : stroke.widths) width = std::max(width, 2.F);
    std::ranges::fill(stroke.opacities, 1.F);
  }
  for (const auto& [pixel, amount] : rasterise(strokes, camera.size, 1, raggedness))
    shot.mask(pixel) = amount >= 0.5F ? 255 : 0;
  return shot;
}

Pose aim_at(cv::Vec3d target_mm, double distance_mm, cv::Point2d tilt_deg, double roll_deg) {
  Pose pose = facing_plane(distance_mm, tilt_deg.y, tilt_deg.x);
  pose.rotation = frame_rotation(0, 0, radians(roll_deg)) * pose.rotation;
  pose.translation -= pose.rotation * target_mm;
  return pose;
}

}  // namespace hairline
