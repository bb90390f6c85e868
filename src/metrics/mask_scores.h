#pragma once

#include <opencv2/core/mat.hpp>

namespace hairline {

/// Counts that add up over a set. Lengths are pixels of the thinned masks; a pixel is matched when the other mask's
/// centreline comes within the tolerance. Centreline IoU is Benz and Rodehorst's (OmniCrack30k, 2024).
struct MaskCounts {
  int64_t label_length = 0;
  int64_t found_length = 0;
  int64_t predicted_length = 0;
  int64_t false_length = 0;
  int64_t overlap_area = 0;
  int64_t summed_area = 0;

  MaskCounts& operator+=(const MaskCounts& other);

  [[nodiscard]] double centreline_iou() const;
  [[nodiscard]] double completeness() const;
  [[nodiscard]] double correctness() const;
  [[nodiscard]] double pixel_f1() const;
};

inline constexpr int kDefaultTolerancePx = 4;

MaskCounts compare_masks(const cv::Mat1b& predicted, const cv::Mat1b& label, int tolerance_px = kDefaultTolerancePx);

}  // namespace hairline
