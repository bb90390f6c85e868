#include <climits>
#include <iostream>

#include "commands/commands.h"
#include "core/text.h"
#include "pipeline/simulate_job.h"

namespace hairline {
namespace {

ExitCode run(const SimulateOptions& options) {
  const double distance_mm = simulate(options, terminal_progress());
  std::cout << std::format("{} of {}, from {:.4g} m at {:g} mm a pixel: {}\nThe truth: {}\n",
                           count_of(options.photos.area(), "photo"), count_of(options.cracks, "crack"),
                           distance_mm / 1000, options.gsd_mm, (options.output / "photos").string(),
                           (options.output / "truth.csv").string());
  if (options.later) std::cout << std::format("The later flight: {}\n", (options.output / "later/photos").string());
  return kDone;
}

}  // namespace

void add_simulate(CommandLine& line) {
  const auto options = std::make_shared<SimulateOptions>();
  line.add("simulate", "Render overlapping photos of a wall whose cracks are known", [=] { return run(*options); })
      .output(options->output, "A new folder for photos/, masks/ and the truth")
      .grid("--photos", options->photos, 1, 100, "Photos across and down")
      .grid("--pixels", options->pixels, 128, 12000, "The size of each photo")
      .length("--gsd", options->gsd_mm, "The size of a pixel at each photo's centre")
      .overlap(options->overlap)
      .number("--tilt", options->tilt_deg, -45, 45, "Degrees that the camera is aimed up")
      .number("--jitter", options->jitter, 0, 2,
              "How unsteady the flight is; at 1, each photo is about 3 degrees and 4 % off")
      .option("--shape", options->shape, "A flat wall, a round pier or an I-girder")
      .one_of({"flat", "pier", "girder"})
      .flag("--poses", options->poses, "Also write the poses and points, as colmap/ and opensfm/")
      .number("--distortion", options->distortion, -0.2, 0.2, "The lens's k1; barrel distortion is negative")
      .number("--blur", options->blur_px, 0.1, 20, "The lens's blur, as a deviation in pixels")
      .flag("--plain-gamma", options->plain_gamma,
            "Develop with gamma 2.2, without a camera's tone curve and sharpening")
      .integer("--cracks", options->cracks, 0, 10000, "How many cracks the wall has")
      .length("--min-width", options->min_width_mm, "The narrowest crack")
      .length("--max-width", options->max_width_mm, "The widest crack")
      .flag("--lime-filled", options->lime_filled, "Fill the cracks with white efflorescence")
      .option("--texture", options->texture, "Photos of sound concrete to cover the wall with")
      .length("--marker", options->marker_mm, "Put an ArUco marker of this side in the wall's top left corner")
      .option("--later", "PERCENT",
              "Fly the wall again into later/, with another camera and this share of its cracks new, longer or wider",
              [options](const std::string& text) {
                options->later = parse_in_range(text.substr(0, text.find('%')), 0, 100) / 100;
              })
      .length("--later-gsd", options->later_gsd_mm, "The size of a pixel in that flight (default: a quarter more)")
      .integer("--seed", options->seed, 0, INT_MAX, "Another seed gives another wall")
      .threads();
}

}  // namespace hairline
