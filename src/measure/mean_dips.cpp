#include "measure/mean_dips.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <opencv2/core.hpp>
#include <optional>

#include "core/statistics.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

constexpr int kReachPx = MeanDip::kReachPx;
constexpr int kConcreteFromPx = 7;

/// Four pixels of a crack's length.
struct Slice {
  cv::Point2f middle;
  cv::Point2f along;
  float concrete;
  float size_px;  ///< Roughly the dip's area.
  float clutter;  ///< The depth of the darkest spot beside the dip.
};

/// Empty where the dip near `point` is faint or wide, its two sides differ, or the photo ends.
std::optional<Slice> find_slice(const cv::Mat3b& photo, cv::Point2f point, cv::Point2f along) {
  constexpr int kSearchPx = 3;
  constexpr int kWidestPx = 7;
  constexpr int kSide = kReachPx - kConcreteFromPx + 1;
  const cv::Point2f across = perpendicular(along);
  std::array<float, 2 * kReachPx + 1> profile{};
  float* const centre = &profile[kReachPx];
  for (int i = -kReachPx; i <= kReachPx; ++i)
    centre[i] = (grey_at(photo, point + across * i - along) + grey_at(photo, point + across * i + along)) / 2;
  const float before = std::reduce(profile.begin(), profile.begin() + kSide) / kSide;
  const float after = std::reduce(profile.end() - kSide, profile.end()) / kSide;
  const float concrete = (before + after) / 2;
  const auto bottom = static_cast<int>(std::min_element(centre - kSearchPx, centre + kSearchPx + 1) - centre);
  if (std::abs(before - after) > 0.2F * concrete || centre[bottom] >= 0.96F * concrete) return std::nullopt;

  const float level = std::lerp(centre[bottom], concrete, 0.6F);
  int left = bottom;
  int right = bottom;
  while (right - left < kWidestPx && centre[left - 1] < level) --left;
  while (right - left < kWidestPx && centre[right + 1] < level) ++right;
  if (right - left == kWidestPx) return std::nullopt;
  const float first = static_cast<float>(left) - (level - centre[left]) / (centre[left - 1] - centre[left]);
  const float last = static_cast<float>(right) + (level - centre[right]) / (centre[right + 1] - centre[right]);
  const cv::Point2f middle = point + across * ((first + last) / 2);
  if (!cv::Rect2f(0, 0, static_cast<float>(photo.cols - 1), static_cast<float>(photo.rows - 1)).contains(middle))
    return std::nullopt;
  float darkest = concrete;
  for (int i = -kReachPx; i <= kReachPx; ++i) {
    if (i < left - 2 || i > right + 2) darkest = std::min(darkest, centre[i]);
  }
  return Slice{.middle = middle,
               .along = along,
               .concrete = concrete,
               .size_px = (last - first) * (1 - centre[bottom] / concrete),
               .clutter = 1 - darkest / concrete};
}

void add_slice(MeanDip& dip, const cv::Mat3b& photo, const Slice& slice) {
  const cv::Point2f across = perpendicular(slice.along);
  const cv::Point2f corner(std::abs(across.x) * kReachPx + 3, std::abs(across.y) * kReachPx + 3);
  const cv::Rect box =
      cv::Rect(cv::Point(slice.middle - corner), cv::Point(slice.middle + corner)) & cv::Rect({}, photo.size());
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const cv::Point2f pixel = cv::Point(x, y);
      if (std::abs((pixel - slice.middle).dot(slice.along)) > 2) continue;
      const auto bin = static_cast<int>(std::abs((pixel - slice.middle).dot(across)) / MeanDip::kBinPx);
      if (bin >= MeanDip::kBins) continue;
      dip.sums[bin] += grey_at(photo, pixel) / slice.concrete;
      dip.counts[bin] += 1;
    }
  }
}

/// Adds the points of a centreline from `first` to before `end`, which lie 2 px apart.
void add_stretch(std::map<int, MeanDip>& classes, const cv::Mat3b& photo, const Polyline& points, size_t first,
                 size_t end) {
  constexpr float kClassStep = 0.12F;
  std::vector<Slice> slices;
  for (size_t i = first; i < end; i += 2) {
    if (const auto slice = find_slice(photo, points[i], tangent(points, i, 4))) slices.push_back(*slice);
  }
  if (slices.empty()) return;
  // One air hole on a faint crack would outweigh the rim of all the rest.
  const auto usual = [&](float Slice::* measure) {
    std::vector<float> values(slices.size());
    std::ranges::transform(slices, values.begin(), measure);
    return median(std::move(values));
  };
  const float most_size = 1.7F * usual(&Slice::size_px) + 0.1F;
  const float most_clutter = 2.2F * usual(&Slice::clutter) + 0.01F;
  std::erase_if(slices, [&](const Slice& slice) { return slice.size_px > most_size || slice.clutter > most_clutter; });
  // A slice is classed by its neighbours. Its own size would sort the grain along with the widths.
  for (size_t i = 1; i + 1 < slices.size(); ++i) {
    const float size = (slices[i - 1].size_px + slices[i + 1].size_px) / 2;
    add_slice(classes[cvFloor(std::log1p(size) / kClassStep)], photo, slices[i]);
  }
}

}  // namespace

float MeanDip::depth() const {
  float depth = 0.01F;
  for (int bin = 0; bin < kBins; ++bin) depth = std::max(depth, counts[bin] > 0 ? 1 - sums[bin] / counts[bin] : 0);
  return depth;
}

float MeanDip::area_px() const {
  constexpr int kInner = kBins * kConcreteFromPx / kReachPx;
  const float count = std::reduce(counts.val, counts.val + kInner);
  return count > 0 ? 2 * kConcreteFromPx * (1 - std::reduce(sums.val, sums.val + kInner) / count) : 0;
}

std::vector<MeanDip> mean_dips(const cv::Mat3b& photo, const std::vector<Crack>& cracks) {
  constexpr size_t kStretch = 64;   // Points of a centreline.
  constexpr size_t kClearance = 4;  // From a tip or a junction.
  constexpr double kEnoughPx = 12'000;
  double total = 0;
  for (const Crack& crack : cracks) total += length(crack);
  const auto every = static_cast<size_t>(total / kEnoughPx) + 1;

  std::map<int, MeanDip> classes;
  size_t stretches = 0;
  for (const Crack& crack : cracks) {
    for (const Branch& branch : crack.branches) {
      const Polyline& points = branch.points;
      for (size_t first = kClearance; first + kClearance < points.size(); first += kStretch) {
        if (stretches++ % every == 0)
          add_stretch(classes, photo, points, first, std::min(first + kStretch, points.size() - kClearance));
      }
    }
  }
  std::vector<MeanDip> dips;
  dips.reserve(classes.size());
  for (const auto& [size, dip] : classes) dips.push_back(dip);
  return dips;
}

}  // namespace hairline
