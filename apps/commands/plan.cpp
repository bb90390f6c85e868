#include <algorithm>
#include <iostream>

#include "commands/commands.h"
#include "core/files.h"
#include "core/text.h"
#include "measure/quality.h"
#include "measure/standard.h"
#include "report/flight_sheet.h"

namespace hairline {
namespace {

struct PlanArguments {
  FlightRequest request{.min_width_px = kMinWidthPx};
  std::string drone = "mavic-air-2";
  std::string standard;
  fs::path camera_table;
  fs::path output;
};

double parse_shutter(const std::string& text) {
  return text.starts_with("1/") ? 1 / parse_in_range(text.substr(2), 1, 1e5) : parse_in_range(text, 1e-5, 1);
}

/// Replaces an earlier plan, but not the user's own files of these names.
void write_plan(const FlightPlan& plan, cv::Size2d surface_mm, const fs::path& folder) {
  const std::string table = waypoints_csv(plan);
  const std::string drawing = route_svg(plan, surface_mm);
  FileSet files;
  for (const auto& [name, text, opening] : {std::tuple("waypoints.csv", &table, table.find('\n')),
                                            std::tuple("route.svg", &drawing, drawing.find("height"))}) {
    if (fs::exists(folder / name) && !read_file(folder / name).starts_with(text->substr(0, opening)))
      throw Error("{} is not from 'hairline plan', and is not overwritten; choose another folder", folder / name);
    files.add(folder / name, *text);
  }
  files.commit();
}

ExitCode run(PlanArguments arguments) {
  FlightRequest& request = arguments.request;
  if (!arguments.standard.empty()) {
    request.min_width_mm =
        std::min(request.min_width_mm.value_or(INFINITY), first_limit_mm(load_standards(arguments.standard)));
  }
  std::vector<FlightPlan> plans;
  std::vector<std::string> names;
  for (const KnownCamera& camera : load_camera_table(arguments.camera_table)) {
    if (!camera.hover_minutes) continue;
    plans.push_back(plan_flight(camera, request));
    names.push_back(camera.name);
  }
  const auto chosen = std::ranges::find(names, lower_case(arguments.drone));
  if (chosen == names.end())
    throw UsageError("unknown drone '{}'; {}", arguments.drone, suggest(arguments.drone, names));
  const FlightPlan& plan = plans[chosen - names.begin()];
  if (!arguments.output.empty()) write_plan(plan, request.surface_mm, arguments.output);
  std::cout << describe(plan) << '\n' << compare(plans);
  if (!arguments.output.empty())
    std::cout << std::format("\nwaypoints.csv and route.svg are in {}\n", arguments.output.string());
  return kDone;
}

}  // namespace

void add_plan(CommandLine& line) {
  using Text = const std::string&;
  const auto arguments = std::make_shared<PlanArguments>();
  FlightRequest& request = arguments->request;
  line.add("plan", "Plan a flight over a flat surface, and compare the drones for it", [=] { return run(*arguments); })
      .option("--surface", "WIDTHxHEIGHT", "The surface's size, as 30mx8m",
              [&request](Text text) { request.surface_mm = parse_extent_mm(text); })
      .required()
      .option("--drone", arguments->drone, "A drone of the camera table")
      .option("--distance", "LENGTH", "From the camera to the surface",
              [&request](Text text) { request.distance_mm = parse_length_mm(text); })
      .option("--min-width", "LENGTH", "The narrowest crack that must be seen",
              [&request](Text text) { request.min_width_mm = parse_length_mm(text); })
      .option("--standard", arguments->standard, "Take the narrowest crack from this standard's first limit")
      .overlap(request.overlap)
      .option("--shutter", "SECONDS [1/500]", "The exposure time",
              [&request](Text text) { request.shutter_s = parse_shutter(text); })
      .camera_table(arguments->camera_table)
      .option("-o,--output", arguments->output, "The folder for waypoints.csv and route.svg");
}

}  // namespace hairline
