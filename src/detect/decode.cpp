#include "detect/decode.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "imaging/trace.h"

namespace hairline {
namespace {

constexpr size_t kShortestRuled = 60;

/// The highest probability on or beside the centreline, which may miss the ridge by a pixel.
float probability_near(const cv::Mat1b& map, cv::Point point) {
  uchar highest = 0;
  for (int y = std::max(point.y - 1, 0); y <= std::min(point.y + 1, map.rows - 1); ++y) {
    for (int x = std::max(point.x - 1, 0); x <= std::min(point.x + 1, map.cols - 1); ++x) {
      highest = std::max(highest, map(y, x));
    }
  }
  return static_cast<float>(highest) / 255;
}

float mean_probability(const cv::Mat1b& map, const Polyline& line, float power = 1) {
  float sum = 0;
  for (const cv::Point2f point : line) sum += std::pow(probability_near(map, point), power);
  return sum / static_cast<float>(line.size());
}

/// Cracks wander. A line as straight as a rule over more than the network can see is formwork or a joint, unless the
/// network has no doubt at all.
bool is_formwork(const cv::Mat1b& map, const Polyline& chain) {
  constexpr float kCertain = 0.98F;
  const double span = cv::norm(chain.back() - chain.front());
  if (span < kShortestRuled || mean_probability(map, chain) >= kCertain) return false;
  cv::Vec4f fit;
  cv::fitLine(chain, fit, cv::DIST_L2, 0, 0.01, 0.01);
  double stray = 0;
  for (const cv::Point2f point : chain)
    stray += std::abs((point - cv::Point2f(fit[2], fit[3])).cross({fit[0], fit[1]}));
  return stray / static_cast<double>(chain.size()) < 0.4 + 0.003 * span;
}

/// How many pixels from a chain's free start run along formwork, as when a crack ends at a joint.
size_t formwork_tail(const cv::Mat1b& map, const Polyline& chain) {
  constexpr float kDoubtful = 0.9F;
  size_t ruled = 0;
  for (size_t count = kShortestRuled + 10; count < chain.size(); count += count / 8) {
    const Polyline tail(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(count));
    if (!is_formwork(map, tail) || mean_probability(map, tail) > kDoubtful) break;
    ruled = count;
  }
  return ruled;
}

/// A crack's length with doubtful stretches counting for little. One that the frame cuts off may go on beyond it, and
/// so needs less to show for itself than a speck in the middle of a photo does.
double evidence_px(const cv::Mat1b& map, const Polyline& points, double length) {
  constexpr float kPower = 6;
  constexpr double kCutOffFactor = 4;
  const cv::Rect inner(3, 3, map.cols - 6, map.rows - 6);
  const bool cut_off = std::ranges::any_of(points, [&](cv::Point point) { return !inner.contains(point); });
  return length * mean_probability(map, points, kPower) * (cut_off ? kCutOffFactor : 1);
}

}  // namespace

std::vector<Crack> decode_map(const cv::Mat1b& map, const Thresholds& thresholds) {
  const TraceOptions options{.max_gap_px = thresholds.max_gap_px,
                             .reject =
                                 [&](const Polyline& chain, bool dangles) {
                                   return (dangles && mean_probability(map, chain) < 0.5) || is_formwork(map, chain);
                                 },
                             .trim = [&](const Polyline& chain) { return formwork_tail(map, chain); }};
  std::vector<Crack> kept;
  for (Crack& crack : trace(map, cvRound(255 * thresholds.pixel), options)) {
    Polyline points;
    for (const Branch& branch : crack.branches) points.insert(points.end(), branch.points.begin(), branch.points.end());
    crack.confidence = mean_probability(map, points);
    if (evidence_px(map, points, length(crack)) >= thresholds.evidence_px) kept.push_back(std::move(crack));
  }
  sort_longest_first(kept);
  return kept;
}

}  // namespace hairline
