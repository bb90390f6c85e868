#pragma once

#include "survey/coverage.h"
#include "survey/filed.h"

namespace hairline {

/// A place of a sheet as one photo shows it.
struct SheetView {
  size_t photo;
  cv::Point2f pixel;
  double pixel_size;  ///< In the sheet's unit.
  double finest;      ///< The narrowest crack that it would show there; infinite where it is unusable.
};

/// Lays each photo of a filed survey on a plane. A flat face is one sheet, in its own frame, and is named by its first
/// photo. Any other photo is a sheet by itself, in pixels.
class Sheets {
 public:
  explicit Sheets(const FiledSurvey& survey);

  [[nodiscard]] const FiledSurvey& survey() const { return survey_; }
  [[nodiscard]] size_t sheet_of(size_t photo) const { return sheet_of_[photo]; }
  [[nodiscard]] const std::vector<size_t>& photos_of(size_t sheet) const { return photos_of_[sheet]; }
  [[nodiscard]] bool is_flat(size_t sheet) const { return survey_.photos[sheet].placement.has_value(); }
  [[nodiscard]] cv::Rect2d box_of(size_t photo) const { return boxes_[photo]; }

  [[nodiscard]] std::optional<cv::Point2f> place_of(size_t photo, cv::Point2f pixel) const;
  /// May lie a little outside the photo.
  [[nodiscard]] std::optional<cv::Point2f> pixel_of(size_t photo, cv::Point2f place) const;
  [[nodiscard]] double pixel_size(size_t photo, cv::Point2f pixel) const;
  /// The photo that shows a place best. Empty where none has it inside its frame.
  [[nodiscard]] std::optional<SheetView> best_view(size_t sheet, cv::Point2f place) const;

 private:
  const FiledSurvey& survey_;
  std::vector<size_t> sheet_of_;
  std::vector<std::vector<size_t>> photos_of_;
  std::vector<cv::Rect2d> boxes_;
  std::vector<std::optional<PixelFinder>> finders_;
};

}  // namespace hairline
