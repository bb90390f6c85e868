#include "camera/calibrate.h"

#include <iostream>

#include "commands/commands.h"
#include "core/text.h"

namespace hairline {
namespace {

struct CalibrateArguments {
  std::vector<fs::path> inputs;
  fs::path output;
  Board board;
};

/// Only an earlier calibration may be replaced: a list of classes or a site file has the same ending.
void check_output(const fs::path& file) {
  if (const std::string extension = lower_case(file.extension().string());
      extension != ".yml" && extension != ".yaml") {
    throw UsageError("the output {} must end in .yml or .yaml", file);
  }
  try {
    if (fs::exists(file)) read_calibration(file);
  } catch (const Error&) {
    throw Error("{} is not a calibration, and is not overwritten; give another name", file);
  }
}

ExitCode run(const CalibrateArguments& arguments) {
  constexpr double kPoorRmsPx = 1.5;
  check_output(arguments.output);
  const CalibrationResult result = calibrate(arguments.inputs, arguments.board, terminal_progress());
  write_calibration(arguments.output, result.calibration);
  for (const std::string& problem : result.unreadable) complain(problem);
  if (!result.without_board.empty()) complain("no board was found in " + join(result.without_board));
  if (result.calibration.rms_px > kPoorRmsPx)
    complain("the fit is poor; check that the board is flat and the photos are sharp");
  const Camera& camera = result.calibration.camera;
  std::cout << std::format("Focal length {:.1f} px +- {:.1f} %, RMS error {:.3f} px, from {}: {}\n", camera.focal.x,
                           100 * camera.focal_error, result.calibration.rms_px, count_of(result.photos_used, "photo"),
                           arguments.output.string());
  return result.unreadable.empty() ? kDone : kSomeUnreadable;
}

}  // namespace

void add_calibrate(CommandLine& line) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  line.add("calibrate", "Calibrate a camera from photos of a chessboard or a ChArUco board",
           [=] { return run(*arguments); })
      .photos(arguments->inputs)
      .output(arguments->output, "The camera file to write, in OpenCV's YAML")
      .grid("--board", arguments->board.size, 3, 60,
            "Inner corners of a chessboard, or squares of a ChArUco board, as 9x6")
      .required()
      .length("--square", arguments->board.square_mm, "The side of a square, as 25mm")
      .required()
      .length("--charuco", arguments->board.marker_mm, "The side of a marker, for a ChArUco board")
      .threads();
}

}  // namespace hairline
