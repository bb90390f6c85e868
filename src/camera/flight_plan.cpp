#include "camera/flight_plan.h"

#include <algorithm>

namespace hairline {
namespace {

constexpr double kSecondsBetweenPhotos = 2;
constexpr double kTopSpeed = 5;       // In m/s: nobody flies faster beside a structure.
constexpr double kBatteryUsed = 0.7;  // The rest covers wind, the way there and back, and the reserve.
constexpr double kBytesPerPixel = 0.45;
constexpr double kNearestMm = 1000;
constexpr double kSlowestSpeed = 0.1;
constexpr double kMaxPhotos = 1e6;

/// The fewest evenly spaced photos that cover `length` with at least the overlap asked.
std::vector<double> centres(double length, double footprint, double overlap) {
  if (length <= footprint) return {length / 2};
  const double gaps = std::ceil((length - footprint) / (footprint * (1 - overlap)) - 1e-9);
  std::vector<double> positions;
  for (int i = 0; i <= std::min(gaps, kMaxPhotos); ++i)
    positions.push_back(footprint / 2 + (length - footprint) * i / gaps);
  return positions;
}

std::vector<std::string> warnings_for(const FlightPlan& plan, const FlightRequest& request) {
  std::vector<std::string> warnings;
  if (request.min_width_mm && plan.min_width_mm > *request.min_width_mm * (1 + 1e-9)) {
    warnings.push_back(std::format("Cracks of {:.2f} mm cannot be seen from {:.3g} m; that needs {:.2f} m or less.",
                                   *request.min_width_mm, plan.distance_mm / 1000,
                                   plan.distance_mm / 1000 * *request.min_width_mm / plan.min_width_mm));
  }
  if (const double width = request.min_width_mm.value_or(0.3); plan.mm_per_px > 2.01 * width) {
    warnings.push_back(
        std::format("At {:.2f} mm a pixel, the photos are too coarse to grade a crack of {:.2f} mm by its width.",
                    plan.mm_per_px, width));
  }
  if (plan.distance_mm < kNearestMm) {
    warnings.emplace_back(
        "Under 1 m is too near to fly safely, and many drone cameras cannot focus there; use a longer lens or a "
        "hand-held camera.");
  }
  if (plan.sharp_speed_m_s < kSlowestSpeed) {
    warnings.emplace_back("A hovering drone drifts faster than a sharp photo allows; use a faster shutter.");
  }
  if (plan.storage_gb > plan.drone.storage_gb) {
    warnings.push_back(
        std::format("The photos need a memory card: the drone itself holds {:g} GB.", plan.drone.storage_gb));
  }
  return warnings;
}

}  // namespace

FlightPlan plan_flight(const KnownCamera& drone, const FlightRequest& request) {
  if (!request.distance_mm && !request.min_width_mm) throw UsageError("give --distance, --min-width or --standard");
  FlightPlan plan{.drone = drone};
  plan.distance_mm =
      request.distance_mm.value_or(request.min_width_mm.value_or(0) / request.min_width_px * drone.focal_px());
  plan.mm_per_px = plan.distance_mm / drone.focal_px();
  plan.min_width_mm = plan.mm_per_px * request.min_width_px;
  plan.footprint_mm = cv::Size2d(drone.pixels) * plan.mm_per_px;

  const std::vector<double> xs = centres(request.surface_mm.width, plan.footprint_mm.width, request.overlap);
  const std::vector<double> ys = centres(request.surface_mm.height, plan.footprint_mm.height, request.overlap);
  if (static_cast<double>(xs.size() * ys.size()) > kMaxPhotos) {
    throw Error("this flight needs over a million photos with the {}; check the units, or plan it in parts",
                drone.name);
  }
  plan.grid = {static_cast<int>(xs.size()), static_cast<int>(ys.size())};
  for (size_t row = 0; row < ys.size(); ++row) {
    for (size_t i = 0; i < xs.size(); ++i)
      plan.waypoints_mm.emplace_back(xs[row % 2 == 0 ? i : xs.size() - 1 - i], ys[row]);
  }

  plan.sharp_speed_m_s = plan.mm_per_px / 1000 / request.shutter_s;
  const double stride_m = plan.footprint_mm.width * (1 - request.overlap) / 1000;
  plan.speed_m_s = std::min({plan.sharp_speed_m_s, stride_m / kSecondsBetweenPhotos, kTopSpeed});
  double seconds = kSecondsBetweenPhotos;
  for (size_t i = 1; i < plan.waypoints_mm.size(); ++i) {
    seconds += std::max(kSecondsBetweenPhotos,
                        cv::norm(plan.waypoints_mm[i] - plan.waypoints_mm[i - 1]) / 1000 / plan.speed_m_s);
  }
  plan.minutes = seconds / 60;
  plan.batteries = cvCeil(plan.minutes / (kBatteryUsed * drone.hover_minutes.value_or(INFINITY)));
  plan.storage_gb = kBytesPerPixel * drone.pixels.area() * plan.grid.area() / 1e9;
  plan.warnings = warnings_for(plan, request);
  return plan;
}

}  // namespace hairline
