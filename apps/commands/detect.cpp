#include <iostream>

#include "commands/commands.h"
#include "core/text.h"
#include "pipeline/detect_job.h"

namespace hairline {
namespace {

ExitCode run(const DetectOptions& options) {
  const DetectSummary summary = detect(options, terminal_progress());
  for (const std::string& problem : summary.unreadable) complain(problem);
  std::cout << std::format("{} in {}: {}\n", count_of(summary.cracks, "crack"), count_of(summary.photos, "photo"),
                           (options.output / "detections.json").string());
  return summary.unreadable.empty() ? kDone : kSomeUnreadable;
}

}  // namespace

void add_detect(CommandLine& line) {
  const auto options = std::make_shared<DetectOptions>();
  line.add("detect", "Trace the cracks in photos, without measuring them", [=] { return run(*options); })
      .photos(options->inputs)
      .output(options->output, "The folder for detections.json")
      .flag("--overlays", options->overlays, "Also write each photo with its cracks drawn on, to overlays/")
      .flag("--masks", options->masks, "Also write each photo's crack mask, to masks/")
      .model(options->model)
      .threads();
}

}  // namespace hairline
