#pragma once

#include "camera/flight_plan.h"

namespace hairline {

/// A plan's figures, one a line, followed by its warnings.
std::string describe(const FlightPlan& plan);

/// A table of the same flight with several drones.
std::string compare(const std::vector<FlightPlan>& plans);

std::string waypoints_csv(const FlightPlan& plan);

/// The surface with the route over it, and the first photo's footprint.
std::string route_svg(const FlightPlan& plan, cv::Size2d surface_mm);

}  // namespace hairline
