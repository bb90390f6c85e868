#include "measure/quality.h"

#include <array>
#include <format>
#include <opencv2/imgproc.hpp>

#include "core/statistics.h"

namespace hairline {
namespace {

constexpr double kSharpBlurPx = 1.4;  // What a sharp photo with strong edges can read.
constexpr double kMaxBlurPx = 2;
constexpr double kMinContrast = 1.2;
constexpr int kDarkLevel = 30;
constexpr int kBlownLevel = 250;
constexpr int kGrid = kUsableGrid;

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

/// The mean square of the second difference over `offset`, on at most `rows` rows. Even shading adds nothing to it, and
/// noise adds the same at every offset.
double mean_square_bend(const cv::Mat1b& grey, cv::Point offset, int rows) {
  double sum = 0;
  double count = 1e-9;
  const int margin = std::abs(offset.x);
  for (int y = offset.y; y + offset.y < grey.rows; y += 1 + grey.rows / rows) {
    const uchar* before = grey[y - offset.y];
    const uchar* here = grey[y];
    const uchar* after = grey[y + offset.y];
    int64_t row_sum = 0;
    for (int x = margin; x < grey.cols - margin; ++x) {
      const int bend = 2 * here[x] - before[x - offset.x] - after[x + offset.x];
      row_sum += bend * bend;
    }
    sum += static_cast<double>(row_sum);
    count += std::max(0, grey.cols - 2 * margin);
  }
  return sum / count;
}

struct Focus {
  double blur_px = 0;
  double contrast = 0;
};

/// Blur takes the detail between 2 and 4 pixels long before that between 4 and 12. The rule that turns their ratio into
/// a deviation was fitted to photos blurred by known amounts, and is good to about a third.
Focus assess_focus(const cv::Mat1b& grey, int rows) {
  constexpr double kLeastDetail = 0.5;  // Squared grey levels. Below it there is nothing but noise to judge by.
  Focus focus;
  for (const cv::Point direction : kDirections) {
    const auto bend = [&](int lag) { return mean_square_bend(grey, direction * lag, rows); };
    const double middle = bend(4);
    const double fine = std::abs(middle - bend(2));
    const double coarse = bend(12) - middle;
    focus.contrast = std::max(focus.contrast, std::sqrt(fine + std::abs(coarse)));
    if (coarse > kLeastDetail) focus.blur_px = std::max(focus.blur_px, 0.7 / std::sqrt(fine / coarse + 0.005));
  }
  return focus;
}

cv::Rect cell_of(cv::Size photo, int index, int grid) {
  const auto corner = [&](int column, int row) {
    return cv::Point(column * photo.width / grid, row * photo.height / grid);
  };
  return {corner(index % grid, index / grid), corner(index % grid + 1, index / grid + 1)};
}

/// The detail over 4 pixels, with the noise, that most of a block has. A crack or an air hole would outweigh all the
/// grain around it, and make every plain block look soft by comparison.
double fine_detail(const cv::Mat1b& block) {
  constexpr int kParts = 4;
  std::vector<double> details;
  for (int i = 0; i < kParts * kParts; ++i) {
    const cv::Rect part = cell_of(block.size(), i, kParts);
    double& sum = details.emplace_back();
    for (const cv::Point direction : kDirections)
      sum += part.empty() ? 0 : mean_square_bend(block(part), direction * 4, 8);
  }
  return median(details);
}

/// Soft shading alone looks like blur, so part of a photo counts as blurred only where it also lacks the fine detail
/// that the rest has, or where its strong features are soft and it has no sharp grain between them.
std::vector<bool> find_usable(const cv::Mat1b& grey, double blur_px) {
  constexpr int kBlock = 4;  // Focus needs more pixels to judge by than exposure does.
  constexpr int kBlocks = kGrid / kBlock;
  std::vector<Focus> blocks;
  std::vector<double> details;
  for (int i = 0; i < kBlocks * kBlocks; ++i) {
    const cv::Mat1b block = grey(cell_of(grey.size(), i, kBlocks));
    blocks.push_back(assess_focus(block, 24));
    details.push_back(fine_detail(block));
  }
  const double usual_detail = quantile(details, 0.65);
  std::vector<bool> usable;
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const int index = i / kGrid / kBlock * kBlocks + i % kGrid / kBlock;
    const Focus& block = blocks[index];
    const bool soft = block.blur_px > kSharpBlurPx || block.contrast < kMinContrast;
    const bool usual_grain = details[index] > 0.7 * usual_detail && details[index] < 3 * usual_detail;
    const bool strong_but_blurred =
        block.blur_px > 1.25 * kMaxBlurPx && block.contrast > 10 * kMinContrast && !usual_grain;
    const bool blurred = strong_but_blurred || (soft && details[index] < 0.5 * usual_detail);
    const cv::Rect cell = cell_of(grey.size(), i, kGrid);
    const double level = cell.empty() ? 128 : cv::mean(grey(cell))[0];
    usable.push_back(blur_px <= kMaxBlurPx && !blurred && level >= kDarkLevel && level < kBlownLevel);
  }
  return usable;
}

}  // namespace

Quality assess_quality(const cv::Mat3b& photo) {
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
  const Focus focus = assess_focus(grey, 200);
  quality.blur_px = focus.blur_px;
  quality.contrast = focus.contrast;
  quality.usable = find_usable(grey, focus.blur_px);
  return quality;
}

bool usable_at(const Quality& quality, cv::Point2f pixel, cv::Size photo) {
  const cv::Point cell(cvFloor((pixel.x + 0.5) * kGrid / photo.width), cvFloor((pixel.y + 0.5) * kGrid / photo.height));
  return cv::Rect(0, 0, kGrid, kGrid).contains(cell) && quality.usable[cell.y * kGrid + cell.x];
}

std::vector<std::string> quality_faults(const Quality& quality) {
  constexpr double kMaxLostShare = 0.4;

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
