#include "camera/surface.h"

#include <opencv2/core.hpp>

#include "core/units.h"

namespace hairline {

Surface flat_surface(const Scale& scale, double slack_px) {
  const auto at = [scale, slack_px,
                   off_square = degrees(std::acos(scale.normal()[2]))](cv::Point2d pixel) -> std::optional<Spot> {
    const auto stretch = scale.stretch_at(pixel);
    const auto point = scale.surface_at(pixel);
    if (!stretch || !point) return std::nullopt;
    return Spot{.point = {point->x, point->y, 0},
                .stretch = *stretch,
                .off_square_deg = off_square,
                .slack = slack_px * extremes(*stretch).longest};
  };
  return {
      .at = at, .error_at = [scale](cv::Point2d pixel) { return scale.error_at(pixel); }, .scale_source = scale.source};
}

Surface pixel_surface() {
  return {.at = [](cv::Point2d pixel) { return Spot{.point = {pixel.x, pixel.y, 0}, .stretch = cv::Matx22d::eye()}; },
          .error_at = [](cv::Point2d) { return 0.; }};
}

std::optional<double> coarsest_pixel(const Surface& surface, cv::Size photo) {
  std::optional<double> coarsest;
  for (const double y : {1. / 6, 0.5, 5. / 6}) {
    for (const double x : {1. / 6, 0.5, 5. / 6}) {
      if (const auto spot = surface.at({x * photo.width, y * photo.height})) {
        coarsest = std::max(coarsest.value_or(0), extremes(spot->stretch).longest);
      }
    }
  }
  return coarsest;
}

std::optional<double> mm_per_unit(const Scale& own, const Surface& surface) {
  if (const auto& ruler = own.ruler) {
    const auto from = surface.at(ruler->from);
    const auto to = surface.at(ruler->to);
    return from && to ? std::optional(ruler->mm / cv::norm(to->point - from->point)) : std::nullopt;
  }
  // A range fixes the size of the central pixel along the axis of any tilt, whatever that tilt is.
  const auto known = own.stretch_at(own.camera.centre);
  const auto spot = surface.at(own.camera.centre);
  return known && spot ? std::optional(extremes(*known).shortest / extremes(spot->stretch).shortest) : std::nullopt;
}

}  // namespace hairline
