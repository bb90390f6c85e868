#pragma once

#include "camera/camera.h"

namespace hairline {

enum class Shape : uint8_t { kFlat, kPier, kGirder };

/// Bends a wall into space without stretching it. Space has x to the right, y down and z into the concrete.
class Section {
 public:
  /// A flat wall, which lies at z = 0.
  Section() = default;
  /// A pier is round about an upright axis. A girder has a web between two flanges that stand out from it at 45
  /// degrees. `footprint_mm` is what one photo covers, which sets the least radius and the depth of the flanges.
  Section(Shape shape, cv::Size2d wall_mm, cv::Size2d footprint_mm);

  [[nodiscard]] cv::Vec3d point(cv::Point2d on_wall) const;
  /// Whether the wall at that place is turned towards a camera at `eye`.
  [[nodiscard]] bool faces(cv::Point2d on_wall, cv::Vec3d eye) const;
  /// Where a ray from `eye` first meets the wall, which goes on straight past its edges.
  [[nodiscard]] std::optional<cv::Point2d> hit(cv::Vec3d eye, cv::Vec3d direction) const;
  /// How far to the right a camera must be aimed to be square to a pier there; 0 for other shapes.
  [[nodiscard]] double turn_deg(cv::Point2d on_wall) const;

 private:
  struct Corner {
    double along;    ///< The distance over the concrete.
    cv::Point2d at;  ///< Sideways and deep.
  };

  [[nodiscard]] size_t side_at(double along) const;

  int bent_axis_ = 0;
  double radius_ = 0;
  double middle_ = 0;
  std::vector<Corner> corners_ = {{0, {0, 0}}, {1, {1, 0}}};
};

}  // namespace hairline
