#pragma once

#include "survey/align.h"

namespace hairline {

/// Where one survey's photo and the other's show the same spot.
struct Viewpoint {
  size_t photo = 0;
  cv::Point2f pixel;
  std::optional<size_t> other_photo;
  cv::Matx23d other_from_own;  ///< In pixels, near the spot.
};

/// A stretch of a crack as both surveys' pictures show it. Sizes are in the crack's own unit, so that the two surveys'
/// scales, and their errors, have no part in the difference.
struct WidthPair {
  double width;       ///< In the other survey.
  double widening;    ///< From the other survey to this one.
  double spreading;   ///< How much of that the dip's breadth bears out: 1 where it opens, 0 where it darkens.
  double stain;       ///< How much more a stain along the crack darkens this picture than the other.
  double lit;         ///< How much of `widening` a darker inside explains, where the other picture shows it light.
  double darkness;    ///< Of the line in the other picture as it stands, as a share of that in this one.
  double correction;  ///< About how much allowing for contrast has moved `widening`.
  double own_pixel;   ///< Enlarged in proportion to any unusual blur.
  double other_pixel;
  Viewpoint view;
};

/// A piece of a crack where the other survey lists none.
struct Stretch {
  enum Finding : uint8_t {
    kUnseen,   ///< No photo of the other survey could have shown it.
    kPresent,  ///< Its pictures show a line there all the same.
    kAbsent,
  };

  Finding finding = kUnseen;
  double length = 0;
  Viewpoint view;
  Polyline pixels;
};

/// Part of a photo on another grid of pixels, and a mask of where the photo has any.
std::pair<cv::Mat3b, cv::Mat1b> resample(const PatchSource& patches, const FiledPhoto& photo,
                                         const cv::Matx23d& photo_from_grid, cv::Size grid);

/// How many times coarser its blur makes a photo than a sharp one.
float softness(const FiledPhoto& photo);

/// Compares two surveys' pictures of the points `first` to `last` of a crack's line.
class PictureComparer {
 public:
  PictureComparer(const Sheets& own, const Sheets& other, const Warps& warps, PatchSource own_patches,
                  PatchSource other_patches);

  [[nodiscard]] Viewpoint viewpoint(size_t photo, cv::Point2f pixel) const;
  /// Whether the other pictures show the line. The length is left to the caller.
  [[nodiscard]] Stretch examine_stretch(const FiledCrack& crack, const FiledLine& line, size_t first, size_t last,
                                        double darkness) const;
  [[nodiscard]] std::optional<WidthPair> compare_stretch(const FiledCrack& crack, const FiledLine& line, size_t first,
                                                         size_t last) const;

 private:
  [[nodiscard]] std::optional<std::pair<LocalWarp, SheetView>> best_view(size_t photo, cv::Point2f pixel) const;
  /// How many of its own pixels a place may be from where the warp puts it.
  [[nodiscard]] int slack_at(const Viewpoint& view) const;

  const Sheets& own_;
  const Sheets& other_;
  const Warps& warps_;
  PatchSource own_patches_;
  PatchSource other_patches_;
};

}  // namespace hairline
