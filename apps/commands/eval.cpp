#include <iostream>

#include "commands/commands.h"
#include "core/json.h"
#include "pipeline/eval_job.h"
#include "pipeline/models.h"

namespace hairline {
namespace {

struct EvalArguments {
  std::vector<fs::path> labelled;
  std::vector<fs::path> crack_free;
  std::string model = "default";
  int tolerance_px = kDefaultTolerancePx;
  bool json = false;
};

ExitCode run(const EvalArguments& arguments) {
  if (arguments.labelled.empty() && arguments.crack_free.empty()) {
    throw UsageError("give a labelled set, or --crack-free and a folder");
  }
  const Model model = load_model(arguments.model);
  const auto print = [&](const fs::path& folder, const SetScore& score, const Json& figures) {
    Json all = {{"set", folder.string()}, {"photos", score.photos}};
    std::string line = std::format("{} ({} photos):", folder.string(), score.photos);
    for (const auto& [name, value] : figures.items()) {
      all[name] = rounded(value.get<double>(), 4);
      line += std::format("  {} {:.3f}", name, value.get<double>());
    }
    std::cout << (arguments.json ? to_text(all) : line) << '\n';
  };
  for (const fs::path& folder : arguments.labelled) {
    const SetScore score = score_labelled(model, folder, arguments.tolerance_px, terminal_progress());
    print(folder, score,
          {{"cl_iou", score.counts.centreline_iou()},
           {"completeness", score.counts.completeness()},
           {"correctness", score.counts.correctness()},
           {"pixel_f1", score.counts.pixel_f1()},
           {"box_ap50", score.box_ap50}});
  }
  for (const fs::path& folder : arguments.crack_free) {
    const SetScore score = score_crack_free(model, folder, terminal_progress());
    print(folder, score, {{"flagged", static_cast<double>(score.flagged) / static_cast<double>(score.photos)}});
  }
  return kDone;
}

}  // namespace

void add_eval(CommandLine& line) {
  const auto arguments = std::make_shared<EvalArguments>();
  line.add("eval", "Score a model on labelled or crack-free photos", [=] { return run(*arguments); })
      .option("sets", arguments->labelled, "Folders with images/ beside masks/ or labels/")
      .option("--crack-free", arguments->crack_free, "Folders of photos that hold no crack")
      .integer("--tolerance", arguments->tolerance_px, 0, 100, "How near two centrelines must be to match, in pixels")
      .flag("--json", arguments->json, "Print one JSON object for each set")
      .model(arguments->model)
      .threads();
}

}  // namespace hairline
