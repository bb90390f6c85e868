#pragma once

#include "camera/scale.h"
#include "measure/grade.h"
#include "measure/quality.h"
#include "media/metadata.h"
#include "media/photo_files.h"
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

struct SurveyPhoto {
  PhotoFile file;
  size_t element = 0;
  std::string fingerprint;  ///< Of the file's content.
  std::string key;          ///< Names its saved result and its pictures in the report.
  Metadata metadata;
  PhotoResult result;
  std::vector<Polyline> markers;

  Status status = Status::kOk;
  std::vector<std::string> reasons;
  bool dropped = false;  ///< Skipped although it shows concrete that no other photo is known to show.
  std::optional<Scale> scale;
  bool doubtful_scale = false;
  std::optional<double> mm_per_px;     ///< At its centre.
  std::optional<double> min_width_mm;  ///< The narrowest crack that it would show.
  size_t crack_count = 0;

  [[nodiscard]] bool inspected() const { return status < Status::kSkipped; }
};

struct SurveyCrack {
  size_t id = 0;
  size_t photo = 0;
  size_t index = 0;  ///< Among the cracks of its photo's result.
  Dimensions px;
  std::optional<Dimensions> mm;
  std::optional<Grade> grade;
  std::optional<GeoPosition> position;
  std::optional<double> confidence;  ///< Empty for the user's own masks.
  std::vector<std::string> notes;

  [[nodiscard]] const Dimensions& best() const { return mm ? *mm : px; }
};

struct Survey {
  std::string detector;  ///< The model's name, or that masks were given.
  std::string detector_fingerprint;
  Site site;
  std::vector<SurveyPhoto> photos;
  std::vector<SurveyCrack> cracks;

  [[nodiscard]] const Element& element_of(const SurveyPhoto& photo) const { return site.elements[photo.element]; }
  [[nodiscard]] const MeasuredCrack& shape_of(const SurveyCrack& crack) const {
    return photos[crack.photo].result.cracks[crack.index];
  }
};

}  // namespace hairline
