#include <algorithm>
#include <iostream>

#include "commands/commands.h"
#include "core/text.h"
#include "media/photo_files.h"
#include "pipeline/detect_job.h"

namespace hairline {
namespace {

ExitCode run(const DetectOptions& options) {
  if (std::ranges::any_of(options.inputs, is_live)) stop_on_signals();
  if (std::ranges::all_of(options.inputs, [](const fs::path& input) { return is_live(input) || is_video(input); })) {
    give_threads_their_own_heaps();
  }
  const DetectSummary summary = detect(options, terminal_progress());
  for (const std::string& problem : summary.unreadable) complain(problem);
  std::vector<std::string> inputs;
  if (summary.photos > 0 || summary.videos.empty()) inputs.push_back(count_of(summary.photos, "photo"));
  if (!summary.videos.empty()) inputs.push_back(count_of(summary.videos.size(), "video"));
  for (const VideoPace& video : summary.videos) {
    std::cout << std::format("{}: {} at {:.1f} a second, {} dropped; latency {:.1f} ms, 99 % within {:.1f} ms\n",
                             video.name, count_of(video.frames, "frame"), video.frames_per_s, video.dropped,
                             video.median_latency_ms, video.p99_latency_ms);
  }
  std::cout << std::format("{} in {}: {}\n", count_of(summary.cracks, "crack"), join(inputs, " and "),
                           (options.output / "detections.json").string());
  return summary.unreadable.empty() ? kDone : kSomeUnreadable;
}

}  // namespace

void add_detect(CommandLine& line) {
  const auto options = std::make_shared<DetectOptions>();
  line.add("detect", "Trace the cracks in photos or video, without measuring them", [=] { return run(*options); })
      .option("inputs", options->inputs, "Photos, videos and folders of them; or one rtsp:// address or /dev/videoN")
      .required()
      .output(options->output, "The folder for detections.json")
      .options(options_of(*options))
      .threads();
}

}  // namespace hairline
