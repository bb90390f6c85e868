#include "synth/section.h"

#include <algorithm>
#include <numbers>

#include "core/units.h"

namespace hairline {

Section::Section(Shape shape, cv::Size2d wall_mm, cv::Size2d footprint_mm) {
  if (shape == Shape::kPier) {
    constexpr int kSides = 180;
    radius_ = std::max(1.3 * footprint_mm.width, wall_mm.width / 4);
    middle_ = wall_mm.width / 2;
    corners_.clear();
    for (int i = 0; i <= kSides; ++i) {
      const double angle = 5.6 * (1. * i / kSides - 0.5);
      corners_.push_back(
          {middle_ + radius_ * angle, {middle_ + radius_ * std::sin(angle), radius_ * (1 - std::cos(angle))}});
    }
  } else if (shape == Shape::kGirder) {
    bent_axis_ = 1;
    const double height = wall_mm.height;
    const double slope = std::min(0.2 * footprint_mm.height, 0.14 * height);
    const double rise = slope / std::numbers::sqrt2;
    const double flange = 0.13 * height;
    const double lost = slope - rise;
    corners_ = {{0, {0, -rise}},
                {flange, {flange, -rise}},
                {flange + slope, {flange + rise, 0}},
                {height - flange - slope, {height - flange - slope - lost, 0}},
                {height - flange, {height - flange - 2 * lost, -rise}},
                {height, {height - 2 * lost, -rise}}};
  }
}

size_t Section::side_at(double along) const {
  return std::ranges::upper_bound(corners_.begin() + 1, corners_.end() - 1, along, {}, &Corner::along) -
         corners_.begin() - 1;
}

cv::Vec3d Section::point(cv::Point2d on_wall) const {
  cv::Vec3d result(on_wall.x, on_wall.y, 0);
  const size_t side = side_at(result[bent_axis_]);
  const Corner& from = corners_[side];
  const Corner& to = corners_[side + 1];
  const cv::Point2d at = from.at + (to.at - from.at) * ((result[bent_axis_] - from.along) / (to.along - from.along));
  result[bent_axis_] = at.x;
  result[2] = at.y;
  return result;
}

bool Section::faces(cv::Point2d on_wall, cv::Vec3d eye) const {
  const size_t side = side_at(bent_axis_ == 0 ? on_wall.x : on_wall.y);
  return (corners_[side + 1].at - corners_[side].at).cross(cv::Point2d(eye[bent_axis_], eye[2]) - corners_[side].at) <
         0;
}

std::optional<cv::Point2d> Section::hit(cv::Vec3d eye, cv::Vec3d direction) const {
  const cv::Point2d start(eye[bent_axis_], eye[2]);
  const cv::Point2d ray(direction[bent_axis_], direction[2]);
  double nearest = INFINITY;
  std::optional<cv::Point2d> found;
  for (size_t i = 0; i + 1 < corners_.size(); ++i) {
    const cv::Point2d side = corners_[i + 1].at - corners_[i].at;
    const double distance = (corners_[i].at - start).cross(side) / ray.cross(side);
    const double share = (corners_[i].at - start).cross(ray) / ray.cross(side);
    const bool within = (share >= 0 || i == 0) && (share <= 1 || i + 2 == corners_.size());
    if (!within || distance <= 0 || distance >= nearest) continue;
    nearest = distance;
    cv::Vec3d on_wall = eye + direction * distance;
    on_wall[bent_axis_] = std::lerp(corners_[i].along, corners_[i + 1].along, share);
    found = cv::Point2d(on_wall[0], on_wall[1]);
  }
  return found;
}

double Section::turn_deg(cv::Point2d on_wall) const {
  return radius_ > 0 ? -degrees((on_wall.x - middle_) / radius_) : 0;
}

}  // namespace hairline
