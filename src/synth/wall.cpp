#include "synth/wall.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/statistics.h"
#include "synth/paths.h"
#include "synth/texture.h"

namespace hairline {
namespace {

void add_air_holes(cv::Mat3f& image, Random& random) {
  std::vector<Stroke> holes;
  for (size_t i = 0; i < image.total() / 15'000; ++i) {
    const cv::Point2f at = random_point(image.size(), random);
    const float size = random.log_uniform(1.5F, 9);
    const cv::Point2f along = heading(random.angle());
    holes.push_back(Stroke::uniform({at, at + along * (size * random.uniform())}, size, random.uniform(0.15F, 0.6F)));
  }
  shade(image, rasterise(holes, image.size(), 1.5F), {});
}

void add_formwork_lines(cv::Mat3f& image, Random& random) {
  constexpr int kSpacing = 1100;
  std::vector<Stroke> lines;
  for (int y = random.integer(100, kSpacing); y < image.rows; y += kSpacing) {
    const cv::Point2f centre = cv::Point(image.cols / 2, y);
    lines.push_back(
        Stroke::uniform(straight_path(centre, 0, static_cast<float>(image.cols), 6, 0.15F, random), 3, 0.18F));
  }
  shade(image, rasterise(lines, image.size(), 2), {});
}

}  // namespace

Wall make_wall(cv::Size2d size_mm, double mm_per_px, Random& random) {
  constexpr double kMaxTexels = 3e7;
  Wall wall{.size_mm = size_mm, .mm_per_texel = std::max(mm_per_px, std::sqrt(size_mm.area() / kMaxTexels))};
  cv::Mat3f image = concrete(size_mm / wall.mm_per_texel, random);
  modulate(image, cloud_field(image.size(), {260, 700}, random), cv::Vec3f(0.05F, 0.045F, 0.04F));
  add_air_holes(image, random);
  add_formwork_lines(image, random);
  image.convertTo(wall.texture, CV_8U, 160 / cv::mean(image)[1]);
  wall.raggedness = 0.11 * noise_field({1024, 1024}, {48, 48}, random);
  wall.raggedness += 0.04 * noise_field({1024, 1024}, {14, 14}, random);
  return wall;
}

void cover_with(Wall& wall, const std::vector<cv::Mat3b>& photos, Random& random) {
  cv::Size side = wall.texture.size();
  for (const cv::Mat3b& photo : photos) side = {std::min(side.width, photo.cols), std::min(side.height, photo.rows)};
  const cv::Scalar level = cv::mean(wall.texture);
  for (int y = 0; y < wall.texture.rows; y += side.height) {
    for (int x = 0; x < wall.texture.cols; x += side.width) {
      const cv::Rect area = cv::Rect({x, y}, side) & cv::Rect({}, wall.texture.size());
      const cv::Mat3b& photo = random.pick(photos);
      cv::add(photo(cv::Rect({}, area.size())), level - cv::mean(photo), wall.texture(area));
    }
  }
}

Stroke wall_crack(cv::Point2f from, cv::Point2f to, float width_mm, double mm_per_px, Random& random) {
  // Length is only defined for a line that is smooth at the scale of its own width and of a few pixels.
  const float step = std::max(static_cast<float>(9 * mm_per_px), 1.5F * width_mm);
  const Polyline corners = jagged_path(from, to, step, random.uniform(0.1F, 0.16F), random);
  Stroke stroke = Stroke::uniform(corners, width_mm, random.uniform(0.88F, 0.99F));
  const std::vector<float> swell = drift(corners.size(), 25, random);
  const std::vector<float> fade = drift(corners.size(), 12, random);
  for (size_t i = 0; i < corners.size(); ++i) {
    stroke.widths[i] *= std::exp(0.15F * swell[i]);
    stroke.opacities[i] = std::min(0.995F, stroke.opacities[i] + 0.015F * fade[i]);
  }
  return stroke;
}

void add_cracks(Wall& wall, int count, double narrowest_mm, double widest_mm, Random& random) {
  if (count == 0) return;
  const int columns = std::clamp(cvRound(std::sqrt(count * wall.size_mm.aspectRatio() * 1.5)), 1, count);
  const int rows = (count + columns - 1) / columns;
  const cv::Size2f cell(static_cast<float>(wall.size_mm.width / columns),
                        static_cast<float>(wall.size_mm.height / rows));
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(ranks[i], ranks[random.integer(0, i)]);
  for (int i = 0; i < count; ++i) {
    const auto width =
        static_cast<float>(narrowest_mm * std::pow(widest_mm / narrowest_mm, ranks[i] / std::max(1., count - 1.)));
    const cv::Point2f corner = cv::Point(i % columns, i / columns);
    const auto in_cell = [&](float top, float bottom) {
      return cv::Point2f{(corner.x + random.uniform(0.25F, 0.75F)) * cell.width,
                         (corner.y + random.uniform(top, bottom)) * cell.height};
    };
    const cv::Point2f from = in_cell(0.1F, 0.2F);
    const cv::Point2f to = in_cell(0.8F, 0.9F);
    Stroke trunk = wall_crack(from, to, width, wall.mm_per_texel, random);
    const size_t points = trunk.points.size();
    if (width > 2 * narrowest_mm && random.chance(0.4F)) {
      for (size_t j = points / 2; j < points; ++j)
        trunk.widths[j] *= 1.5F - static_cast<float>(j) / static_cast<float>(points);
    }
    WallCrack& crack = wall.cracks.emplace_back(1, trunk);
    if (width > 2 * narrowest_mm && random.chance(0.5F)) {
      const cv::Point2f fork = trunk.points[points / 3];
      const float side = fork.x < (corner.x + 0.5F) * cell.width ? 1 : -1;
      const cv::Point2f tip = fork + cv::Point2f(side * 0.35F * cell.width, 0.15F * cell.height);
      crack.push_back(wall_crack(fork, tip, width / 2, wall.mm_per_texel, random));
    }
  }
}

CrackTruth truth_of(const Wall& wall, const WallCrack& crack) {
  const auto pushed = [&](cv::Point2f mm) {
    const cv::Point texel = mm / wall.mm_per_texel;
    return wall.raggedness(cv::borderInterpolate(texel.y, wall.raggedness.rows, cv::BORDER_REFLECT),
                           cv::borderInterpolate(texel.x, wall.raggedness.cols, cv::BORDER_REFLECT));
  };
  CrackTruth truth;
  std::vector<float> all;
  for (const auto& [points, widths, opacities] : crack) {
    std::vector<float> sampled;  // At every texel of its length.
    Polyline places;
    for (size_t i = 1; i < points.size(); ++i) {
      const cv::Point2f along = points[i] - points[i - 1];
      const int steps = cvCeil(cv::norm(along) / wall.mm_per_texel);
      for (int step = 0; step < steps; ++step) {
        const float t = static_cast<float>(step) / static_cast<float>(steps);
        const float width = std::lerp(widths[i - 1], widths[i], t);
        const cv::Point2f at = places.emplace_back(points[i - 1] + along * t);
        const cv::Point2f to_edge = perpendicular(along) * (width / 2 / cv::norm(along));
        sampled.push_back(width * (1 + (pushed(at + to_edge) + pushed(at - to_edge)) / 2));
      }
    }
    truth.length_mm += length(points);
    all.insert(all.end(), sampled.begin(), sampled.end());
    if (const float wide = sampled.empty() ? 0 : quantile(sampled, 0.95); wide > truth.width_max_mm) {
      truth.width_max_mm = wide;
      truth.widest_at = places[std::ranges::max_element(sampled) - sampled.begin()];
    }
  }
  if (!all.empty()) truth.width_mm = median(all);
  return truth;
}

}  // namespace hairline
