#pragma once

#include "camera/geo.h"
#include "measure/dimensions.h"
#include "measure/grade.h"
#include "measure/quality.h"
#include "media/photo_files.h"
#include "survey/review.h"
#include "survey/site.h"

namespace hairline {

/// All that takes a photo's pixels to work out. It is in pixels and free of survey-wide decisions, so it can be saved.
struct PhotoResult {
  cv::Size size;
  Quality quality;
  std::vector<MeasuredCrack> cracks;
  std::vector<cv::Point> detail_tiles;  ///< The squares that the report has at full resolution.
};

enum class Status : uint8_t { kOk, kLowQuality, kTooCoarse, kSkipped, kUnreadable };

std::string to_string(Status status);

/// A feature of a photo that another photo shows too.
struct TiePoint {
  cv::Point2f pixel;
  bool on_plane;
};

struct SurveyPhoto {
  PhotoFile file;
  size_t element = 0;
  std::string fingerprint;  ///< Of the file's content.
  std::string key;          ///< Names its saved result and its pictures in the report.
  std::string redrawn_key;  ///< Names the pictures that replace those where a reviewer drew cracks on it.
  Metadata metadata;
  PhotoResult result;
  std::vector<Polyline> markers;

  Status status = Status::kOk;
  std::vector<std::string> reasons;
  bool dropped = false;  ///< Skipped although it shows concrete that no other photo is known to show.

  std::optional<Camera> camera;
  std::optional<KnownLength> clicked_length;  ///< From the review.
  std::optional<Scale> own_scale;             ///< From this photo alone.
  std::vector<std::string> scale_notes;       ///< What is missing, assumed or in doubt about its scale.
  std::optional<size_t> face;
  std::optional<Scale> placement;    ///< On a flat face, in the face's frame.
  std::optional<Surface> on_face;    ///< What it shows of a flat or reconstructed face, in the face's frame.
  std::vector<TiePoint> tie_points;  ///< Kept only where some are off the face's plane.

  std::optional<double> mm_per_px;     ///< At its centre.
  std::optional<double> min_width_mm;  ///< The narrowest crack that it would show.
  size_t crack_count = 0;

  /// Whether it has pixels: it is neither unreadable nor a video that was passed over.
  [[nodiscard]] bool was_read() const { return status != Status::kUnreadable && !result.size.empty(); }
  [[nodiscard]] bool inspected() const { return status < Status::kSkipped; }
  [[nodiscard]] const std::string& picture_key() const { return redrawn_key.empty() ? key : redrawn_key; }
  /// Its face's surface where that is in millimetres, and otherwise its own scale's, or its pixels.
  [[nodiscard]] Surface best_surface() const;
  void mark(Status worse, std::string reason);
};

enum class FaceKind : uint8_t {
  kFlat,
  kNotFlat,        ///< Its photos overlap, but share no plane, so they are measured one by one.
  kReconstructed,  ///< Of any shape, from the user's poses and points.
};

/// Photos that overlap. A flat face's frame has x to the right and y down from the top left of what they cover.
struct Face {
  std::string name;
  FaceKind kind = FaceKind::kFlat;
  std::vector<size_t> photos;
  std::string scale_source;  ///< Empty where its unit is not the millimetre.
  cv::Size2d size;
  std::optional<Georeference> georeference;

  cv::Mat1b coverage;  ///< Over `size`: 0 outside the face, 128 in its gaps, 255 where a crack could be seen.
  double covered_area = 0;
  double gap_area = 0;
};

/// One of a photo's traced cracks.
struct Sighting {
  size_t photo;
  size_t index;
};

/// One physical crack.
struct SurveyCrack {
  size_t id = 0;
  std::vector<Sighting> sightings;
  size_t views = 1;               ///< The photos that show it.
  std::vector<SampleLine> lines;  ///< Each stretch once, from its best view.
  std::optional<size_t> face;     ///< Set where `lines` are in that face's frame.
  bool may_repeat = false;
  std::string scale_source;  ///< Empty where its sizes are not in millimetres.
  double scale_error = 0;
  Dimensions size;
  std::optional<double> spacing_mm;
  std::optional<Grade> grade;
  std::optional<GeoPosition> position;
  std::optional<double> confidence;  ///< Empty for the user's own masks.
  std::vector<std::string> notes;
  CrackReview review;

  [[nodiscard]] bool metric() const { return !scale_source.empty(); }
  [[nodiscard]] size_t photo() const { return size.widest.photo; }
  /// The width that is graded: a gauge's reading, or else the widest stretch.
  [[nodiscard]] std::optional<double> width_max_mm() const {
    return review.gauge_mm || !metric() ? review.gauge_mm : size.width_max;
  }
  /// Half the 95 % interval of that, with the scale's. A gauge's reading is taken as it is.
  [[nodiscard]] double uncertainty() const {
    return review.gauge_mm ? 0 : std::hypot(size.uncertainty, size.width_max.value_or(0) * scale_error);
  }
};

/// How much of an element is in each state, in millimetres, square millimetres or pieces.
struct Quantities {
  size_t element = 0;
  std::vector<std::pair<std::string, double>> in_state;  ///< From best to worst. Empty where nothing could be measured.
  std::optional<double> not_inspected;
  std::optional<double> total;
  std::string worst_state;  ///< Of all its cracks, counted or not.
  std::vector<std::string> notes;
};

struct Survey {
  std::string detector;  ///< The model's name, or that masks were given.
  std::string detector_fingerprint;
  Site site;
  std::vector<SurveyPhoto> photos;
  std::vector<Face> faces;
  std::vector<SurveyCrack> cracks;
  std::vector<SurveyCrack> rejected;  ///< What the reviewer says is no crack. It is in no total.
  std::vector<Quantities> quantities;
  std::optional<Review> review;
  UnitSystem units;
  fs::path kept_copy;                   ///< Where this run put the reviewed report that it replaced, if any.
  std::vector<std::string> pose_notes;  ///< How the user's reconstruction fits, and what could not be used of it.

  [[nodiscard]] const Element& element_of(const SurveyPhoto& photo) const { return site.elements[photo.element]; }
  [[nodiscard]] const MeasuredCrack& shape_of(Sighting sighting) const {
    return photos[sighting.photo].result.cracks[sighting.index];
  }
  /// The photo that a decision was made on, if it is still among those inspected.
  [[nodiscard]] std::optional<size_t> find_photo(const PhotoLines& named) const;
  /// Why the report is still a draft; empty once it is reviewed.
  [[nodiscard]] std::string draft_reason() const;
  /// Names a new face of these photos, and enters it in each of them.
  Face& add_face(FaceKind kind, std::vector<size_t> members);
};

}  // namespace hairline
