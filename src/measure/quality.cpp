#include "measure/quality.h"

#include <array>
#include <format>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace hairline {
namespace {

constexpr double kSharpBlurPx = 1.2;  // Up to here is an ordinary lens, with its camera's noise reduction.
constexpr double kMaxBlurPx = 1.8;
constexpr std::array<int, 3> kLags = {1, 3, 9};
const std::array<cv::Point, 4> kDirections = {{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}};

/// The parts of an image that lie `offset` from each other.
std::pair<cv::Mat, cv::Mat> shifted_pair(const cv::Mat1b& grey, cv::Point offset) {
  const cv::Rect frame({}, grey.size());
  const cv::Rect first = frame & (frame - offset);
  return first.empty() ? std::pair<cv::Mat, cv::Mat>() : std::pair<cv::Mat, cv::Mat>(grey(first), grey(first + offset));
}

double sharpness(const cv::Mat1b& grey) {
  double sum = 0;
  for (const cv::Point direction : kDirections) {
    const auto [a, b] = shifted_pair(grey, direction);
    if (!a.empty()) sum += 2 * cv::norm(a, b, cv::NORM_L1) / cv::norm(direction);  // Each pair counts for both pixels.
  }
  return sum / static_cast<double>(grey.total());
}

/// The mean squared grey difference between pixels `offset` apart, over at most 200 rows.
double mean_square_difference(const cv::Mat1b& grey, cv::Point offset) {
  const auto [a, b] = shifted_pair(grey, offset);
  double sum = 0;
  double count = 1e-9;
  for (int y = 0; y < a.rows; y += 1 + grey.rows / 200) {
    sum += cv::norm(a.row(y), b.row(y), cv::NORM_L2SQR);
    count += a.cols;
  }
  return sum / count;
}

/// In a scene made of edges that difference grows in proportion to the lag, and blur flattens its start. This is the
/// share of the growth from the middle to the long lag that comes before the middle one; noise cancels out of it.
double early_growth(double blur) {
  const auto expected = [deviation = std::numbers::sqrt2 * blur](double lag) {
    const double z = lag / deviation / std::numbers::sqrt2;
    return lag * std::erf(z) + deviation * std::sqrt(2 / std::numbers::pi) * std::exp(-z * z);
  };
  return (expected(kLags[1]) - expected(kLags[0])) / (expected(kLags[2]) - expected(kLags[1]));
}

void estimate_blur(const cv::Mat1b& grey, Quality& quality) {
  constexpr double kLeastGrowth = 0.25;  // Squared grey levels. Below it there is nothing but noise to judge by.
  for (const cv::Point direction : kDirections) {
    std::array<double, 3> difference{};
    for (size_t i = 0; i < kLags.size(); ++i) difference[i] = mean_square_difference(grey, direction * kLags[i]);
    quality.contrast = std::max(quality.contrast, std::sqrt(std::max(0., difference[2] - difference[0])));
    if (difference[2] - difference[1] < kLeastGrowth) continue;
    const double growth = (difference[1] - difference[0]) / (difference[2] - difference[1]);
    int tenths = 3;
    while (tenths < 80 && early_growth(tenths / 10.) > growth) ++tenths;
    quality.blur_px = std::max(quality.blur_px, tenths / 10. * cv::norm(direction));
  }
}

}  // namespace

Quality assess_quality(const cv::Mat3b& photo) {
  constexpr int kDarkLevel = 30;
  constexpr int kBlownLevel = 250;
  cv::Mat1b grey;
  cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
  Quality quality{.sharpness = sharpness(grey)};
  cv::Mat1f histogram;
  cv::calcHist(std::vector<cv::Mat>{grey}, {0}, cv::noArray(), histogram, {256}, {0, 256});
  for (int level = 0; level < 256; ++level) {
    const double share = histogram(level) / static_cast<double>(grey.total());
    if (share > 0) quality.entropy -= share * std::log2(share);
    if (level < kDarkLevel) quality.dark_share += share;
    if (level >= kBlownLevel) quality.blown_share += share;
  }
  estimate_blur(grey, quality);
  return quality;
}

std::vector<std::string> quality_faults(const Quality& quality) {
  constexpr double kMaxLostShare = 0.4;
  constexpr double kMinContrast = 1;
  std::vector<std::string> faults;
  if (quality.blur_px > kMaxBlurPx) faults.push_back(std::format("blurred by about {:.0f} pixels", quality.blur_px));
  if (quality.dark_share > kMaxLostShare)
    faults.push_back(std::format("{:.0f} % of it is too dark", 100 * quality.dark_share));
  if (quality.blown_share > kMaxLostShare)
    faults.push_back(std::format("{:.0f} % of it is overexposed", 100 * quality.blown_share));
  if (faults.empty() && quality.contrast < kMinContrast)
    faults.emplace_back("it shows no detail, so it may be out of focus");
  return faults;
}

std::vector<bool> fails_paper_rule(const std::vector<Quality>& flight) {
  Quality mean;
  for (const Quality& photo : flight) {
    mean.sharpness += photo.sharpness / static_cast<double>(flight.size());
    mean.entropy += photo.entropy / static_cast<double>(flight.size());
  }
  std::vector<bool> fails;
  fails.reserve(flight.size());
  for (const Quality& photo : flight)
    fails.push_back(photo.sharpness <= mean.sharpness && photo.entropy > mean.entropy + 1e-9);
  return fails;
}

double min_width_px(const Quality& quality) { return kMinWidthPx * std::max(1., quality.blur_px / kSharpBlurPx); }

}  // namespace hairline
