#pragma once

#include <map>

#include "survey/place_grid.h"
#include "survey/survey.h"

/// Telling whether two lines are the same crack.
namespace hairline {

/// Where a crack's places are: on a face, in its unit, or in one photo, in pixels.
struct Frame {
  bool is_face;
  size_t index;

  auto operator<=>(const Frame&) const = default;
};

Frame frame_of(const SurveyCrack& crack);

cv::Vec3f place_of(const SurveyCrack& crack, const Sample& sample);

/// Empty where the photo does not show the frame there.
std::optional<cv::Vec3f> place_in(Frame frame, const Survey& survey, size_t photo, cv::Point2f pixel);

/// The size of a pixel at a sample, in its crack's frame.
inline float pixel_size(const SurveyCrack& crack, const Sample& sample) { return crack.face ? sample.unit : 1; }

/// How far from a sample another line through the same photo may run, and still be the same crack.
float reach_at(const SurveyCrack& crack, const Sample& sample);

struct Extent {
  cv::Vec3f low = cv::Vec3f::all(INFINITY);
  cv::Vec3f high = cv::Vec3f::all(-INFINITY);

  void add(cv::Vec3f place, float margin = 0);
  [[nodiscard]] bool meets(const Extent& other) const;
};

/// Holds all that is within reach of the crack.
Extent extent_of(const SurveyCrack& crack);

/// A line laid out in every frame that its photos now belong to.
class Track {
 public:
  Track(const Survey& survey, const Course& course);
  explicit Track(const SurveyCrack& crack);

  /// Whether any of its photos is in the survey.
  [[nodiscard]] bool exists() const { return !frames_.empty(); }
  [[nodiscard]] bool may_meet(Frame frame, const Extent& extent) const;
  [[nodiscard]] bool runs_through(const SurveyCrack& crack, const Sample& sample) const;
  /// The length of `crack` that lies along it, in pixels.
  [[nodiscard]] double length_along(const SurveyCrack& crack) const;

 private:
  struct Laid {
    PlaceGrid<size_t> photos;
    Extent extent;
  };

  void add(Frame frame, cv::Vec3f place, size_t photo, float pixel);

  std::map<Frame, Laid> frames_;
};

/// A crack's course, with few enough points to store with each decision.
Course course_of(const Survey& survey, const SurveyCrack& crack);

/// The few whole pixels that a line keeps within `tolerance_px` of.
Polyline corners_of(const Polyline& line, double tolerance_px = 1.5);

/// The radius of a brush that would cover a branch.
float brush_radius(const std::vector<Station>& branch);

/// `line` with points added, so that none is further than `step` from the next.
Polyline densified(const Polyline& line, float step);

}  // namespace hairline
