#pragma once

#include <opencv2/core/mat.hpp>

#include "core/crack.h"

namespace hairline {

/// The mean grey across places of a crack that are about equally wide, by distance from their middle. It is made of
/// the pixels themselves, as a slanted edge's profile is, so it has no blur from interpolation and little grain.
struct MeanDip {
  static constexpr int kReachPx = 12;
  static constexpr int kBins = 4 * kReachPx;
  static constexpr float kBinPx = 1.F * kReachPx / kBins;
  using Bins = cv::Vec<float, kBins>;

  Bins sums;  ///< Of grey, as a share of the concrete beside the crack.
  Bins counts;

  /// How far its darkest part lies below the concrete, as a share of it.
  [[nodiscard]] float depth() const;
  /// The width of a black line that would take as much grey away.
  [[nodiscard]] float area_px() const;
};

/// One for each class of width that the cracks show, up to about 7 px.
std::vector<MeanDip> mean_dips(const cv::Mat3b& photo, const std::vector<Crack>& cracks);

}  // namespace hairline
