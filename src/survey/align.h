#pragma once

#include "core/progress.h"
#include "imaging/features.h"
#include "survey/place_grid.h"
#include "survey/sheets.h"

namespace hairline {

/// Carries places near one spot of a sheet onto a sheet of the other survey.
struct LocalWarp {
  size_t sheet;
  cv::Matx33d homography;
  cv::Point2f shift;
  float error;  ///< How far off it may be, in the other sheet's unit.

  cv::Point2f operator()(cv::Point2f place) const;
  /// What a step right and down become, as columns.
  [[nodiscard]] cv::Matx22d stretch_at(cv::Point2f place) const;
};

/// From one sheet to another: one homography, corrected at each spot by the features around it. That absorbs the drift
/// of two registrations, and the parallax of concrete that is not flat.
class Warp {
 public:
  /// `grain` is a pixel of the copy in which the `ties` were found, in the unit of the first sheet.
  static std::optional<Warp> fit(size_t sheet, const std::vector<Match>& ties, float grain, bool flat);

  /// Empty too far from any feature that both surveys show.
  [[nodiscard]] std::optional<LocalWarp> near(cv::Point2f place) const;
  /// By the homography alone, wherever the place is.
  [[nodiscard]] const LocalWarp& whole() const { return whole_; }

 private:
  Warp(const LocalWarp& whole, float reach, bool flat)
      : whole_(whole), reach_(reach), flat_(flat), misses_(reach / 2) {}

  LocalWarp whole_;
  float reach_;
  bool flat_;
  PlaceGrid<cv::Point2f> misses_;
};

/// For each sheet of one survey, its warps onto the other's.
using Warps = std::vector<std::vector<Warp>>;

struct Alignment {
  Warps from_old;
  Warps from_new;
};

using FiledFeatures = std::function<Features(const FiledSurvey&, const FiledPhoto&)>;

/// Matches photos of one survey with photos of the other: first those that look alike, then those that the first
/// matches show to overlap.
Alignment align(const Sheets& before, const Sheets& now, const FiledFeatures& features, const Progress& progress);

}  // namespace hairline
