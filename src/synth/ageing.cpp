#include "synth/ageing.h"

#include <numeric>

#include "synth/paths.h"
#include "synth/texture.h"

namespace hairline {
namespace {

/// The crack before the end of its trunk had grown.
WallCrack before_growing(WallCrack crack, double factor) {
  double excess = 0;
  for (const Stroke& stroke : crack) excess += length(stroke.points) * (1 - 1 / factor);
  auto& [points, widths, opacities] = crack[0];
  for (; excess > 0 && points.size() > 2; points.pop_back())
    excess -= cv::norm(points.back() - points[points.size() - 2]);
  widths.resize(points.size());
  opacities.resize(points.size());
  return crack;
}

void weather(Wall& wall, Random& random) {
  const auto texel = static_cast<float>(wall.mm_per_texel);
  const cv::Size texels = wall.size_mm / wall.mm_per_texel;
  wall.stains = 0.5 * wall.stains + 1.5 * cloud_field(wall.stains.size(), {5, 12}, random);
  for (int i = 0; i < cvCeil(1e-6 * texels.width * texels.height * 5); ++i) {
    const Polyline run = smooth_path(random_point(texels, random), static_cast<float>(CV_PI / 2),
                                     random.uniform(150, 700), 20, 0.001F, random);
    Stroke& streak =
        wall.shades.emplace_back(Stroke::uniform(run, random.uniform(8, 40) * texel, random.uniform(0.15F, 0.4F)));
    for (cv::Point2f& point : streak.points) point *= texel;
  }
  const auto diagonal = static_cast<float>(std::hypot(wall.size_mm.width, wall.size_mm.height));
  const Polyline shadow =
      straight_path(cv::Point2d(wall.size_mm) / 2, random.angle(), 2 * diagonal, 300 * texel, 0, random);
  wall.shades.push_back(Stroke::uniform(shadow, 400 * texel, 0.5F));
}

}  // namespace

WallHistory age_wall(const Wall& wall, double share, Random& random) {
  constexpr double kLonger = 1.3;
  const std::vector<std::string> kinds = {"new", "longer", "wider"};
  std::vector<std::string> fates(wall.cracks.size(), "unchanged");
  for (int i = 0; i < cvRound(share * static_cast<double>(fates.size())); ++i) fates[i] = kinds[i % kinds.size()];
  for (int i = static_cast<int>(fates.size()) - 1; i > 0; --i) std::swap(fates[i], fates[random.integer(0, i)]);
  std::vector<size_t> order(fates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t i) { return fates[i] != "new"; });

  WallHistory history{.earlier = wall, .later = wall};
  history.earlier.cracks.clear();
  history.later.cracks.clear();
  for (const size_t i : order) {
    const std::string& fate = history.changes.emplace_back(fates[i]);
    if (fate != "new")
      history.earlier.cracks.push_back(fate == "longer" ? before_growing(wall.cracks[i], kLonger) : wall.cracks[i]);
    for (Stroke& stroke : history.later.cracks.emplace_back(wall.cracks[i]))
      stroke = stroke.widened(1, fate == "wider" ? static_cast<float>(wall.mm_per_texel) : 0);
  }
  history.later.stains = wall.stains.clone();
  weather(history.later, random);
  return history;
}

}  // namespace hairline
