#include "imaging/overlap.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/random.h"
#include "core/statistics.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

constexpr size_t kMinMatches = 15;
constexpr double kPlaneTolerance = 2.5;  // In pixels of the reduced copy.

cv::Point2f transfer(const cv::Matx33d& b_from_a, cv::Point2f point) {
  const cv::Vec3d moved = b_from_a * cv::Vec3d(point.x, point.y, 1);
  return cv::Point2d(moved[0], moved[1]) / moved[2];
}

/// A date stamp, a logo or dirt on the lens stays put while the concrete moves. Only where still features fill the
/// frame did the camera itself stay put.
void drop_overlay(std::vector<Match>& matches, const Features& a) {
  constexpr int kGrid = 8;
  const auto still = [&](const Match& match) { return cv::norm(match.a - match.b) < 1.5 * a.reduction; };
  const cv::Size2f cell = cv::Size2f(a.texture.size() * (2 * a.reduction)) / float{kGrid};
  std::set<std::pair<int, int>> cells;
  for (const Match& match : matches) {
    if (still(match)) cells.emplace(cvFloor(match.a.x / cell.width), cvFloor(match.a.y / cell.height));
  }
  if (cells.size() < kGrid * kGrid * 2 / 5) std::erase_if(matches, still);
}

/// Whether a match strays from the homography as at least two of its neighbours do. False ones stray every way.
bool is_coherent(size_t index, const std::vector<Match>& matches, const Polyline& strays, double unit) {
  int agreeing = 0;
  for (size_t other = 0; other < matches.size() && agreeing < 2; ++other) {
    const double apart = cv::norm(matches[other].a - matches[index].a);
    if (apart < 2 * unit || apart > 70 * unit) continue;
    agreeing += cv::norm(strays[other] - strays[index]) < 1.5 * unit + 0.15 * apart ? 1 : 0;
  }
  return agreeing == 2;
}

/// The median correlation of small patches scattered among the matches, each aligned by the match nearest to it.
double grain_agreement(const Features& a, const Features& b, const cv::Matx33d& b_from_a,
                       const std::vector<Match>& matches) {
  constexpr int kPatches = 60;
  constexpr int kSide = 9;
  Random random{1};
  std::vector<double> correlations;
  for (int i = 0; i < kPatches; ++i) {
    const cv::Point2f first = random.pick(matches).a;
    const cv::Point2f centre =
        first + (random.pick(matches).a - first) * 0.3 + heading(random.angle()) * 24 * a.reduction;
    const Match nearest = std::ranges::min(matches, {}, [&](const Match& match) { return cv::norm(match.a - centre); });
    const cv::Point2f correction = nearest.b - transfer(b_from_a, nearest.a);
    cv::Mat2f in_a(kSide, kSide);
    cv::Mat2f in_b(kSide, kSide);
    bool inside = true;
    for (int j = 0; j < kSide * kSide; ++j) {
      const cv::Point2f point =
          centre + cv::Point2f(cv::Point(j % kSide - kSide / 2, j / kSide - kSide / 2) * (2 * a.reduction));
      const cv::Point2f at_a = enlarged(point, 0.5 / a.reduction);
      const cv::Point2f at_b = enlarged(transfer(b_from_a, point) + correction, 0.5 / b.reduction);
      inside = inside && cv::Rect({}, a.texture.size()).contains(at_a) && cv::Rect({}, b.texture.size()).contains(at_b);
      in_a(j) = at_a;
      in_b(j) = at_b;
    }
    if (!inside) continue;
    const auto patch = [](const cv::Mat1b& texture, const cv::Mat2f& places) {
      cv::Mat1b bytes;
      cv::remap(texture, bytes, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
      const cv::Mat1f values = bytes;
      // A mixed second difference keeps the grain, and drops shading and level or plumb lines.
      return cv::Mat1f(values(cv::Rect(0, 0, kSide - 2, kSide - 2)) + values(cv::Rect(2, 2, kSide - 2, kSide - 2)) -
                       values(cv::Rect(2, 0, kSide - 2, kSide - 2)) - values(cv::Rect(0, 2, kSide - 2, kSide - 2)));
    };
    const cv::Mat1f from_a = patch(a.texture, in_a);
    const cv::Mat1f from_b = patch(b.texture, in_b);
    correlations.push_back(from_a.dot(from_b) / (cv::norm(from_a) * cv::norm(from_b) + 1));
  }
  return correlations.size() < 10 ? 0 : median(correlations);
}

}  // namespace

std::optional<PhotoOverlap> find_overlap(const Features& a, const Features& b) {
  constexpr double kMinAgreement = 0.3;
  std::vector<Match> matches = match_features(a, b);
  drop_overlay(matches, a);
  if (matches.size() < kMinMatches) return std::nullopt;
  const double tolerance = kPlaneTolerance * b.reduction;
  const auto fitted = fit_homography(matches, cv::RANSAC, tolerance);
  if (!fitted) return std::nullopt;
  const cv::Matx33d b_from_a = *fitted;

  Polyline strays;
  for (const Match& match : matches) strays.push_back(match.b - transfer(b_from_a, match.a));
  PhotoOverlap overlap;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (cv::norm(strays[i]) < tolerance) {
      overlap.on_plane.push_back(matches[i]);
    } else if (is_coherent(i, matches, strays, b.reduction)) {
      overlap.off_plane.push_back(matches[i]);
    }
  }
  if (overlap.on_plane.size() < kMinMatches) return std::nullopt;
  std::vector<Match> both = overlap.on_plane;
  both.insert(both.end(), overlap.off_plane.begin(), overlap.off_plane.end());
  if (grain_agreement(a, b, b_from_a, both) < kMinAgreement) return std::nullopt;
  return overlap;
}

}  // namespace hairline
