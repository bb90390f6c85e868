#pragma once

#include "core/progress.h"
#include "imaging/features.h"
#include "survey/survey.h"

namespace hairline {

/// Two photos that overlap.
struct Link {
  size_t a;
  size_t b;
  double unit_px;               ///< A pixel of the reduced copy in which the matches were found.
  std::vector<Match> on_plane;  ///< A sample of each kind, in their true proportion.
  std::vector<Match> off_plane;
  bool flat;
};

/// Fetches a photo's features, which are too large to hold for a whole survey.
struct FeatureSource {
  std::function<Features(const SurveyPhoto&)> whole;
  /// Those of part of the photo, as if it were all of it. This is slow.
  std::function<Features(const SurveyPhoto&, cv::Rect)> part;
};

/// Finds the overlaps among some photos. It tries each against a few that are next in name, near in position or alike,
/// and a zoom frame against the middle of its wide one.
std::vector<Link> link_photos(const Survey& survey, const std::vector<size_t>& members, const FeatureSource& features,
                              const Progress& progress);

}  // namespace hairline
