#include "detect/decode.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "imaging/trace.h"

namespace hairline {
namespace {

float K(const char* name, float otherwise) { return getenv(name) ? atof(getenv(name)) : otherwise; }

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

bool is_ruled(const Polyline& chain) {
  const double span = cv::norm(chain.back() - chain.front());
  if (span < K("RL", 60)) return false;
  cv::Vec4f fit;
  cv::fitLine(chain, fit, cv::DIST_L2, 0, 0.01, 0.01);
  double stray = 0;
  for (const cv::Point2f point : chain)
    stray += std::abs((point - cv::Point2f(fit[2], fit[3])).cross({fit[0], fit[1]}));
  return stray / static_cast<double>(chain.size()) < K("RA", 0.4) + K("RB", 0.003) * span;
}

}  // namespace

std::vector<Crack> decode_map(const cv::Mat1b& map, const Thresholds& thresholds) {
  const auto reject = [&](const Polyline& chain, bool dangles) {
    const float probability = mean_probability(map, chain);
    return (dangles && probability < K("DP", 0.6)) || (probability < K("RP", 0.95) && is_ruled(chain));
  };
  std::vector<std::pair<double, Crack>> kept;
  for (Crack& crack : trace(map, cvRound(255 * K("PX", thresholds.pixel)),
                            {.max_gap_px = K("GAP", thresholds.max_gap_px), .reject = reject})) {
    Polyline points;
    for (const Branch& branch : crack.branches) points.insert(points.end(), branch.points.begin(), branch.points.end());
    crack.confidence = mean_probability(map, points);
    const double size = length(crack);
    if (size * mean_probability(map, points, K("PW", 8)) >= K("EV", thresholds.evidence_px) &&
        crack.confidence >= K("MC", 0))
      kept.emplace_back(size, std::move(crack));
  }
  std::ranges::stable_sort(kept, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Crack> cracks;
  cracks.reserve(kept.size());
  for (auto& entry : kept) cracks.push_back(std::move(entry.second));
  return cracks;
}

}  // namespace hairline
