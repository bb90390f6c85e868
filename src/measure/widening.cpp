#include "measure/widening.h"

#include <opencv2/imgproc.hpp>

#include "core/statistics.h"

namespace hairline {
namespace {

/// A picture's logarithm, in which a tone curve's slope is a plain factor.
struct Layers {
  cv::Mat1f sharp;
  cv::Mat1f soft;
  cv::Mat1f grain;  ///< The size of its detail a few pixels across, which neither noise nor a lens alters much.

  Layers(const cv::Mat3b& picture, double pixel) {
    constexpr double kDarkestLevel = 1;
    cv::Mat1b grey;
    cv::cvtColor(picture, grey, cv::COLOR_BGR2GRAY);
    cv::log(cv::max(cv::Mat1f(grey), kDarkestLevel), sharp);
    cv::GaussianBlur(sharp, soft, {}, 1.5 * pixel);
    cv::GaussianBlur(sharp, grain, {}, 3 * pixel);
    grain = cv::abs(soft - grain);
  }
};

/// The second's contrast over the first's. The median of many blocks leaves out a new stain or a shadow's edge.
std::optional<double> contrast_ratio(const Layers& first, const Layers& second, const cv::Mat1b& sound) {
  constexpr int kBlock = 16;
  constexpr double kLeastGrain = 5e-4;
  std::vector<double> ratios;
  for (int y = 0; y + kBlock <= sound.rows; y += kBlock) {
    for (int x = 0; x + kBlock <= sound.cols; x += kBlock) {
      const cv::Rect block(x, y, kBlock, kBlock);
      if (2 * cv::countNonZero(sound(block)) < block.area()) continue;
      const double before = cv::mean(first.grain(block), sound(block))[0];
      const double after = cv::mean(second.grain(block), sound(block))[0];
      if (std::min(before, after) > kLeastGrain) ratios.push_back(after / before);
    }
  }
  return ratios.size() < 6 ? std::nullopt : std::optional(median(ratios));
}

/// A row for each point of the line, and a column for each step to its side.
cv::Mat1f straightened(const cv::Mat1f& picture, const Polyline& line, cv::Point2f shift, int reach) {
  const cv::Point2f across = perpendicular(tangent(line, line.size() / 2, INFINITY));
  cv::Mat2f places(static_cast<int>(line.size()), 2 * reach + 1);
  for (int i = 0; i < places.rows; ++i) {
    for (int j = 0; j < places.cols; ++j) places(i, j) = line[i] + shift + across * (j - reach);
  }
  cv::Mat1f values;
  cv::remap(picture, values, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_CONSTANT);
  return values;
}

cv::Point2f darkest_shift(const cv::Mat1f& soft, const Polyline& line, int slack) {
  const cv::Rect frame({}, soft.size());
  std::pair<float, cv::Point> best(INFINITY, {});
  for (int y = -slack; y <= slack; ++y) {
    for (int x = -slack; x <= slack; ++x) {
      float sum = 0.01F * static_cast<float>(x * x + y * y);  // Along a straight crack, any shift is as dark.
      for (const cv::Point point : line)
        sum += frame.contains(point + cv::Point(x, y)) ? soft(point + cv::Point(x, y)) : INFINITY;
      if (sum < best.first) best = {sum, {x, y}};
    }
  }
  return best.second;
}

constexpr int kFlankPx = 3;
constexpr int kBroaderPx = 4;

/// Between the flanks that `values` has at each side.
Dip dip_in(const cv::Mat1f& values, double gamma) {
  const double left = cv::mean(values.colRange(0, kFlankPx))[0];
  const double right = cv::mean(values.colRange(values.cols - kFlankPx, values.cols))[0];
  double area = 0;
  double depth = 0;
  for (int j = kFlankPx; j < values.cols - kFlankPx; ++j) {
    const double level = std::lerp(left, right, std::clamp(0.5 + (2 * j + 1 - values.cols) / 8., 0., 1.));
    cv::Mat1f light;
    cv::exp((values.col(j) - level) * gamma, light);
    area += 1 - cv::mean(light)[0];
    depth = std::max(depth, 1 - cv::mean(light)[0]);
  }
  return {.area = static_cast<float>(area), .spread = static_cast<float>(area / std::max(depth, 1e-3))};
}

Dip dip_of(const Layers& picture, const Polyline& line, int half, int slack, double gamma) {
  const cv::Mat1f broad =
      straightened(picture.sharp, line, darkest_shift(picture.soft, line, slack), half + kFlankPx + kBroaderPx);
  Dip dip = dip_in(broad.colRange(kBroaderPx, broad.cols - kBroaderPx), gamma);
  dip.stain = dip_in(broad, gamma).area - dip.area;
  return dip;
}

}  // namespace

std::optional<DipPair> compare_dips(const PicturePair& pictures, const Polyline& line, double width, int slack) {
  constexpr double kGamma = 1.5;  // From grey to light, between a camera's JPEG and a flat development.
  constexpr float kLeastArea = 0.1F;
  const int half = cvCeil(0.65 * width + 3 * pictures.coarsest);
  if (!cv::checkRange(straightened(cv::Mat1f(pictures.valid), line, {}, half + kFlankPx + kBroaderPx + slack), true,
                      nullptr, 254, 256))
    return std::nullopt;
  cv::Mat1b sound;
  cv::erode(pictures.valid, sound, cv::Mat(), {-1, -1}, cvCeil(4 * pictures.coarsest));
  cv::polylines(sound, std::vector<cv::Point>(line.begin(), line.end()), false, 0,
                cvCeil(width + 18 * pictures.coarsest));
  const Layers first(pictures.first, pictures.coarsest);
  const Layers second(pictures.second, pictures.coarsest);
  const auto ratio = contrast_ratio(first, second, sound);
  if (!ratio) return std::nullopt;
  const DipPair dips{.first = dip_of(first, line, half, 1, kGamma * std::sqrt(*ratio)),
                     .second = dip_of(second, line, half, slack, kGamma / std::sqrt(*ratio)),
                     .contrast = *ratio};
  return std::min(dips.first.area, dips.second.area) < kLeastArea ? std::nullopt : std::optional(dips);
}

}  // namespace hairline
