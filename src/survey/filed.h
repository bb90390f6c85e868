#pragma once

#include "survey/survey.h"

/// A finished survey, as its folder holds it: enough to compare it with another, or to label its photos.
namespace hairline {

struct FiledPhoto {
  PhotoFile file;
  std::string fingerprint;
  std::string saved;    ///< Names its saved results, which may have been deleted.
  std::string picture;  ///< Names its pictures in the report.
  std::string element;
  std::string face;
  bool inspected = false;
  cv::Size size;
  Quality quality;  ///< Its blur and its usable cells.
  std::vector<cv::Point> detail_tiles;
  std::optional<Scale> placement;
  std::string scale_source;
};

/// A branch in one photo's pixels.
struct FiledLine {
  size_t photo = 0;
  Polyline pixels;
  std::vector<float> widths;  ///< At each pixel, in its crack's unit; 0 where unknown. Empty for a sighting.
  float pixel_size = 1;       ///< In its crack's unit.
  float radius_px = 0;        ///< For a sighting, that of a brush that would cover it.
};

/// Its unit is the millimetre where it is `metric`, and otherwise the pixel.
struct FiledCrack {
  size_t id = 0;
  CrackReview review;
  bool metric = false;
  bool on_face = false;
  size_t photo = 0;
  cv::Point2f widest;
  double length = 0;
  std::optional<double> width;
  std::optional<double> width_max_mm;
  std::string state;
  std::vector<FiledLine> lines;      ///< Each stretch once.
  std::vector<FiledLine> sightings;  ///< In every photo that it was found in.

  [[nodiscard]] bool rejected() const { return review.verdict == Verdict::kRejected; }
};

struct FiledSurvey {
  fs::path folder;
  Cover cover;
  std::string program;
  std::string detector;
  std::string detector_fingerprint;
  std::string units;
  bool draft = true;
  std::optional<Review> review;
  std::vector<FiledPhoto> photos;
  std::vector<FiledCrack> cracks;  ///< With the rejected ones.
};

/// Part of a photo at its full size, from the report's pictures.
struct Patch {
  cv::Mat3b pixels;
  cv::Point corner;
  int reduction = 1;  ///< How many times coarser than the photo the coarsest part of it is.
};

/// Gives the part of `area` that lies inside the photo.
using PatchSource = std::function<Patch(const FiledPhoto& photo, cv::Rect area)>;

}  // namespace hairline
