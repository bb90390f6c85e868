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

constexpr int kStainTexels = 32;

cv::Mat3f made_up_tile(cv::Size size, int row, Random& random) {
  cv::Mat3f tile(size, cv::Vec3f(155, 160, 163));
  modulate(tile, noise_field(size, {2.2F, 2.2F}, random), cv::Vec3f::all(0.022F));
  modulate(tile, noise_field(size, {8, 8}, random), cv::Vec3f::all(0.012F));
  add_air_holes(tile, random);
  if (row % 3 != 1) return tile;
  const Polyline formwork = straight_path(cv::Point(size / 2), 0, static_cast<float>(size.width), 6, 0.15F, random);
  shade(tile, rasterise({Stroke::uniform(formwork, 3, 0.18F)}, size, 2), {});
  return tile;
}

/// Levelled to one mean colour, so that neighbours differ in grain alone.
cv::Mat3f real_tile(cv::Size size, const cv::Mat3b& photo) {
  const cv::Mat3f tile = photo(cv::Rect({}, size));
  return tile + (cv::Scalar::all(160) - cv::mean(tile));
}

}  // namespace

Wall make_wall(cv::Size2d size_mm, double mm_per_px, Random& random) {
  Wall wall{.size_mm = size_mm, .mm_per_texel = mm_per_px, .seed = random.next()};
  wall.stains = cloud_field(cv::Size(size_mm / (mm_per_px * kStainTexels)) + cv::Size(2, 2), {8, 20}, random);
  wall.raggedness = 0.11 * noise_field({1024, 1024}, {48, 48}, random);
  wall.raggedness += 0.04 * noise_field({1024, 1024}, {14, 14}, random);
  return wall;
}

cv::Mat3b texture_of(const Wall& wall, cv::Rect texels) {
  cv::Size side(400, 400);
  for (const cv::Mat3b& photo : wall.photos)
    side = {std::min(side.width, photo.cols), std::min(side.height, photo.rows)};
  cv::Mat3f texture(texels.size());
  for (int row = cvFloor(1. * texels.y / side.height); row * side.height < texels.br().y; ++row) {
    for (int column = cvFloor(1. * texels.x / side.width); column * side.width < texels.br().x; ++column) {
      Random random{wall.seed, static_cast<uint64_t>(row), static_cast<uint64_t>(column)};
      const cv::Mat3f tile =
          wall.photos.empty() ? made_up_tile(side, row, random) : real_tile(side, random.pick(wall.photos));
      const cv::Point corner(column * side.width, row * side.height);
      const cv::Rect shared = cv::Rect(corner, side) & texels;
      tile(shared - corner).copyTo(texture(shared - texels.tl()));
    }
  }
  cv::Mat1f stains;
  cv::warpAffine(wall.stains, stains, cv::Matx23d(1, 0, texels.x, 0, 1, texels.y) * (1. / kStainTexels), texels.size(),
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
  modulate(texture, stains, cv::Vec3f(0.05F, 0.045F, 0.04F));
  return texture;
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
      const cv::Point2f tip = fork - perpendicular(to - from) * (side * 0.35F * cell.width / cv::norm(to - from));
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
    const auto count = std::ssize(sampled);
    for (std::ptrdiff_t centre = 0; centre < count; centre += 4) {
      const auto stretch =
          std::min<std::ptrdiff_t>(count, std::max(80, cvRound(4 * sampled[centre] / wall.mm_per_texel)));
      const auto first = sampled.begin() + std::clamp<std::ptrdiff_t>(centre - stretch / 2, 0, count - stretch);
      if (const float sustained = median(std::vector(first, first + stretch)); sustained > truth.width_max_mm) {
        truth.width_max_mm = sustained;
        truth.widest_at = places[centre];
      }
    }
  }
  if (!all.empty()) truth.width_mm = median(all);
  return truth;
}

}  // namespace hairline
