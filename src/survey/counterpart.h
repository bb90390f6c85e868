#pragma once

#include <map>

#include "survey/picture_comparer.h"

namespace hairline {

/// What the other survey has along a crack. Lengths are in the crack's unit.
struct Counterpart {
  /// The length that runs along each of the other's cracks, by its place in the list.
  std::map<size_t, double> shared;
  std::vector<WidthPair> widths;  ///< In order along the crack.
  std::vector<Stretch> stretches;
  double own_pixel = 1;
  double other_pixel = 1;

  [[nodiscard]] double length_of(Stretch::Finding finding) const;
};

/// Follows one survey's cracks through the other survey.
class Follower {
 public:
  Follower(const Sheets& own, const Sheets& other, const Warps& warps, PatchSource own_patches,
           PatchSource other_patches);

  [[nodiscard]] Counterpart follow(const FiledCrack& crack) const;
  [[nodiscard]] Viewpoint viewpoint(size_t photo, cv::Point2f pixel) const { return pictures_.viewpoint(photo, pixel); }

 private:
  /// A point of one of the other survey's cracks. Its pixel's size is in its sheet's unit.
  struct Mark {
    size_t crack;
    float pixel;
  };

  /// Which of a line's points the other survey lists too. `along` holds the length up to each.
  [[nodiscard]] std::vector<bool> match_line(const FiledCrack& crack, const FiledLine& line,
                                             const std::vector<double>& along, Counterpart& found) const;

  const Sheets& own_;
  const Sheets& other_;
  const Warps& warps_;
  PictureComparer pictures_;
  std::map<size_t, PlaceGrid<Mark>> marks_;  ///< By sheet.
};

}  // namespace hairline
