#include "report/flight_sheet.h"

#include <algorithm>

#include "core/text.h"

namespace hairline {

std::string describe(const FlightPlan& plan) {
  std::string text = std::format(
      "Drone        {}\nDistance     {:.2f} m, square to the surface\nResolution   {:.3f} mm a pixel\n"
      "Shows        cracks from {:.2f} mm\nFootprint    {:.2f} x {:.2f} m\nPhotos       {} ({} across, {} up)\n"
      "Top speed    {:.2f} m/s for a sharp photo; flown at {:.2f} m/s\nFlight time  {:.1f} min\nBatteries    {}\n"
      "Storage      {:.2f} GB\n",
      plan.drone.name, plan.distance_mm / 1000, plan.mm_per_px, plan.min_width_mm, plan.footprint_mm.width / 1000,
      plan.footprint_mm.height / 1000, plan.grid.area(), plan.grid.width, plan.grid.height, plan.sharp_speed_m_s,
      plan.speed_m_s, plan.minutes, plan.batteries, plan.storage_gb);
  for (const std::string& warning : plan.warnings) text += "Warning: " + warning + "\n";
  return text;
}

std::string compare(const std::vector<FlightPlan>& plans) {
  std::string table =
      "drone             distance, m   mm a pixel   shows from, mm   photos   minutes   batteries       GB\n";
  for (const FlightPlan& plan : plans) {
    table += std::format("{:<17}{:>12.2f}{:>13.3f}{:>17.2f}{:>9}{:>10.1f}{:>12}{:>9.2f}\n", plan.drone.name,
                         plan.distance_mm / 1000, plan.mm_per_px, plan.min_width_mm, plan.grid.area(), plan.minutes,
                         plan.batteries, plan.storage_gb);
  }
  return table;
}

std::string waypoints_csv(const FlightPlan& plan) {
  std::string csv = "photo,right_m,up_m,distance_m\n";
  for (size_t i = 0; i < plan.waypoints_mm.size(); ++i) {
    const cv::Point2d metres = plan.waypoints_mm[i] / 1000;
    csv += std::format("{},{:.3f},{:.3f},{:.3f}\n", i + 1, metres.x, metres.y, plan.distance_mm / 1000);
  }
  return csv;
}

std::string route_svg(const FlightPlan& plan, cv::Size2d surface_mm) {
  constexpr double kMargin = 50;
  const cv::Size2d extent(std::max(surface_mm.width, plan.footprint_mm.width),
                          std::max(surface_mm.height, plan.footprint_mm.height));
  const double zoom = std::min(1000 / extent.width, 700 / extent.height);
  const cv::Point2d middle(surface_mm.width / 2, surface_mm.height / 2);
  const auto place = [&](cv::Point2d mm) {
    return cv::Point2d(kMargin + zoom * (extent.width / 2 + mm.x - middle.x),
                       kMargin + zoom * (extent.height / 2 - mm.y + middle.y));
  };
  const auto rectangle = [&](cv::Point2d centre, cv::Size2d size, std::string_view style) {
    const cv::Point2d corner = place(centre + cv::Point2d(-size.width, size.height) / 2);
    return std::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}/>)", corner.x, corner.y,
                       zoom * size.width, zoom * size.height, style);
  };
  const double dot = std::min(4., zoom * plan.footprint_mm.height / 12);
  std::string route;
  std::string dots;
  for (const cv::Point2d waypoint : plan.waypoints_mm) {
    const cv::Point2d point = place(waypoint);
    route += std::format("{:.1f},{:.1f} ", point.x, point.y);
    dots += std::format("M{:.1f} {:.1f}h0", point.x, point.y);
  }
  const double height = zoom * extent.height + 2 * kMargin;
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="1100" height="{:.0f}" font-family="sans-serif" font-size="15">)"
      R"(<rect width="100%" height="100%" fill="white"/>{}{})"
      R"(<polyline points="{}" fill="none" stroke="#1461b0" stroke-width="{:.2f}"/>)"
      R"(<path d="{}" stroke="#1461b0" stroke-width="{:.2f}" stroke-linecap="round"/>)"
      R"(<text x="50" y="32">{}: {} of a {:g} x {:g} m surface from {:.2f} m</text>)"
      R"(<text x="50" y="{:.0f}">Each dot is a photo. The orange frame is what the first one covers.</text></svg>)"
      "\n",
      height, rectangle(middle, surface_mm, R"(fill="#e4e6e8" stroke="#5a6673")"),
      rectangle(plan.waypoints_mm[0], plan.footprint_mm, R"(fill="#ffb02e44" stroke="#d98e00")"), route, dot / 3, dots,
      2 * dot, escape_markup(plan.drone.name), count_of(plan.waypoints_mm.size(), "photo"), surface_mm.width / 1000,
      surface_mm.height / 1000, plan.distance_mm / 1000, height - 20);
}

}  // namespace hairline
