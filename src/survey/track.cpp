#include "survey/track.h"

#include <opencv2/imgproc.hpp>

#include "core/statistics.h"

namespace hairline {

Frame frame_of(const SurveyCrack& crack) {
  return {.is_face = crack.face.has_value(), .index = crack.face.value_or(crack.lines.at(0).at(0).photo)};
}

cv::Vec3f place_of(const SurveyCrack& crack, const Sample& sample) {
  return crack.face ? sample.place : cv::Vec3f(sample.pixel.x, sample.pixel.y, 0);
}

std::optional<cv::Vec3f> place_in(Frame frame, const Survey& survey, size_t photo, cv::Point2f pixel) {
  if (!frame.is_face) return frame.index == photo ? std::optional(cv::Vec3f(pixel.x, pixel.y, 0)) : std::nullopt;
  const SurveyPhoto& view = survey.photos[photo];
  const auto spot = view.face == frame.index && view.on_face ? view.on_face->at(pixel) : std::nullopt;
  return spot ? std::optional<cv::Vec3f>(spot->point) : std::nullopt;
}

float reach_at(const SurveyCrack& crack, const Sample& sample) {
  return (4 + std::max(sample.mask_width, sample.width) / sample.unit / 2) * pixel_size(crack, sample);
}

void Extent::add(cv::Vec3f place, float margin) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], place[axis] - margin);
    high[axis] = std::max(high[axis], place[axis] + margin);
  }
}

bool Extent::meets(const Extent& other) const {
  const auto overlap = [&](int axis) { return low[axis] <= other.high[axis] && other.low[axis] <= high[axis]; };
  return overlap(0) && overlap(1) && overlap(2);
}

Extent extent_of(const SurveyCrack& crack) {
  Extent extent;
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line) extent.add(place_of(crack, sample), reach_at(crack, sample) + sample.slack);
  }
  return extent;
}

Track::Track(const Survey& survey, const Course& course) {
  for (const PhotoLines& part : course) {
    const auto index = survey.find_photo(part);
    if (!index) continue;
    const SurveyPhoto& photo = survey.photos[*index];
    for (const Polyline& line : part.lines) {
      for (const cv::Point2f pixel : densified(line, 2)) {
        add({.is_face = false, .index = *index}, {pixel.x, pixel.y, 0}, *index, 1);
        if (const auto spot = photo.on_face ? photo.on_face->at(pixel) : std::nullopt) {
          add({.is_face = true, .index = *photo.face}, spot->point, *index,
              static_cast<float>(extremes(spot->stretch).longest));
        }
      }
    }
  }
}

Track::Track(const SurveyCrack& crack) {
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line)
      add(frame_of(crack), place_of(crack, sample), sample.photo, pixel_size(crack, sample));
  }
}

void Track::add(Frame frame, cv::Vec3f place, size_t photo, float pixel) {
  auto laid = frames_.find(frame);
  if (laid == frames_.end()) laid = frames_.emplace(frame, Laid{.photos = PlaceGrid<size_t>(40 * pixel)}).first;
  laid->second.photos.insert(place, photo);
  laid->second.extent.add(place);
}

bool Track::may_meet(Frame frame, const Extent& extent) const {
  const auto laid = frames_.find(frame);
  return laid != frames_.end() && laid->second.extent.meets(extent);
}

bool Track::runs_through(const SurveyCrack& crack, const Sample& sample) const {
  const auto laid = frames_.find(frame_of(crack));
  if (laid == frames_.end()) return false;
  const float reach = reach_at(crack, sample);
  bool found = false;
  // Registration has no part in how two lines of one photo lie, so close neighbours there stay apart.
  laid->second.photos.within(place_of(crack, sample), reach + sample.slack,
                             [&](size_t photo, float distance) { found |= photo != sample.photo || distance < reach; });
  return found;
}

double Track::length_along(const SurveyCrack& crack) const {
  double length = 0;
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line) length += runs_through(crack, sample) ? sample.step_px : 0;
  }
  return length;
}

Course course_of(const Survey& survey, const SurveyCrack& crack) {
  std::map<size_t, std::vector<Polyline>> by_photo;
  for (const SampleLine& line : crack.lines) {
    Polyline pixels;
    for (const Sample& sample : line) pixels.push_back(sample.pixel);
    by_photo[line[0].photo].push_back(corners_of(pixels));
  }
  Course course;
  for (auto& [photo, lines] : by_photo)
    course.push_back({survey.photos[photo].file.name, survey.photos[photo].fingerprint, std::move(lines)});
  return course;
}

Polyline corners_of(const Polyline& line, double tolerance_px) {
  Polyline corners;
  cv::approxPolyDP(line, corners, tolerance_px, false);
  for (cv::Point2f& corner : corners) corner = cv::Point(corner);
  return corners;
}

float brush_radius(const std::vector<Station>& branch) {
  std::vector<float> radii;
  radii.reserve(branch.size());
  for (const Station& station : branch)
    radii.push_back(std::max(station.radius, station.width_px.value_or(0) / 2 - 0.5F));
  return median(radii);
}

Polyline densified(const Polyline& line, float step) {
  Polyline points;
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    const int steps = cvCeil(cv::norm(line[i + 1] - line[i]) / step);
    for (int j = 0; j < steps; ++j) points.push_back(line[i] + (line[i + 1] - line[i]) * (1. * j / steps));
  }
  if (!line.empty()) points.push_back(line.back());
  return points;
}

}  // namespace hairline
