#include "metrics/mask_scores.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "imaging/draw.h"
#include "imaging/thinning.h"

namespace hairline {
namespace {

double ratio(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

int64_t count_matched(const PixelSet& lines, const PixelSet& others, int tolerance) {
  std::vector<cv::Point> offsets;
  cv::findNonZero(disc(tolerance), offsets);
  const cv::Rect frame({}, others.image.size());
  return std::ranges::count_if(lines.pixels, [&](cv::Point pixel) {
    return std::ranges::any_of(offsets, [&](cv::Point offset) {
      const cv::Point other = pixel + offset - cv::Point(tolerance, tolerance);
      return frame.contains(other) && others.image(other) != 0;
    });
  });
}

}  // namespace

MaskCounts& MaskCounts::operator+=(const MaskCounts& other) {
  label_length += other.label_length;
  found_length += other.found_length;
  predicted_length += other.predicted_length;
  false_length += other.false_length;
  overlap_area += other.overlap_area;
  summed_area += other.summed_area;
  return *this;
}

double MaskCounts::centreline_iou() const { return ratio(found_length, label_length + false_length); }
double MaskCounts::completeness() const { return ratio(found_length, label_length); }
double MaskCounts::correctness() const { return ratio(predicted_length - false_length, predicted_length); }
double MaskCounts::pixel_f1() const { return ratio(2 * overlap_area, summed_area); }

MaskCounts compare_masks(const cv::Mat1b& predicted, const cv::Mat1b& label, int tolerance_px) {
  const PixelSet drawn = thin(threshold(predicted, 1), Thinning::kZhangSuen);
  const PixelSet truth = thin(threshold(label, 1), Thinning::kZhangSuen);
  return {.label_length = std::ssize(truth.pixels),
          .found_length = count_matched(truth, drawn, tolerance_px),
          .predicted_length = std::ssize(drawn.pixels),
          .false_length = std::ssize(drawn.pixels) - count_matched(drawn, truth, tolerance_px),
          .overlap_area = cv::countNonZero(predicted & label),
          .summed_area = int64_t{cv::countNonZero(predicted)} + cv::countNonZero(label)};
}

}  // namespace hairline
