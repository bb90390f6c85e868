#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace hairline {

inline constexpr int kUsableGrid = 32;

struct Quality {
  /// Yang et al. (2024): the mean over pixels of the summed grey differences to eight neighbours, each over its
  /// distance.
  double sharpness = 0;
  double entropy = 0;        ///< Of the grey histogram, in bits.
  double blur_px = 0;        ///< The deviation of the Gaussian blur that the photo shows in its softest direction.
  double dark_share = 0;     ///< Of pixels too dark to show a crack.
  double blown_share = 0;    ///< Of pixels at white.
  double contrast = 0;       ///< The strength of its detail between 2 and 12 pixels, in grey levels, less the noise.
  std::vector<bool> usable;  ///< For each cell of a grid over the photo, row by row.
};

Quality assess_quality(const cv::Mat3b& photo);

/// Whether a crack could be seen at a pixel: the photo is neither blurred, too dark nor blown out around it.
bool usable_at(const Quality& quality, cv::Point2f pixel, cv::Size photo);

/// What is wrong with a photo by absolute tests, in words; empty for a good one.
std::vector<std::string> quality_faults(const Quality& quality);

/// The rule of Yang et al.: a photo fails when it is no sharper than the flight's mean and has more than its mean
/// entropy. Being relative, it drops good photos from a good flight and passes a wholly blurred one.
std::vector<bool> fails_paper_rule(const std::vector<Quality>& flight);

/// The default model finds over 95 % of dark cracks this narrow in a sharp photo; see docs/model-card.md.
inline constexpr double kMinWidthPx = 0.5;

/// `kMinWidthPx`, raised in proportion to any unusual blur.
double min_width_px(const Quality& quality);

}  // namespace hairline
