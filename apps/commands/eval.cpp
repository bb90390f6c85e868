#include "commands/eval.h"

#include <iostream>

#include "commands/commands.h"
#include "core/files.h"
#include "core/json.h"
#include "imaging/plot.h"
#include "pipeline/models.h"

namespace hairline {
namespace {

struct EvalArguments {
  std::vector<fs::path> labelled;
  std::vector<fs::path> crack_free;
  std::string model = "default";
  Device device;
  fs::path output;
  int tolerance_px = kDefaultTolerancePx;
  bool json = false;
};

void print(const fs::path& set, size_t photos, const Json& figures, bool json) {
  Json all = {{"set", set.string()}, {"photos", photos}};
  std::string line = std::format("{} ({} photos):", set.string(), photos);
  for (const auto& [name, value] : figures.items()) {
    all[name] = rounded(value.get<double>(), 4);
    line += std::format("  {} {:.3f}", name, value.get<double>());
  }
  std::cout << (json ? to_text(all) : line) << '\n';
}

/// The scored boxes, as lists of COCO's records.
void add_records(const LabelledSet& set, const SetScore& score, Json& records) {
  for (size_t i = 0; i < score.each.size(); ++i) {
    const size_t id = records["images"].size();
    records["images"].push_back({{"id", id}, {"file_name", set.photos[i].photo.string()}});
    const auto record = [&](const Box& box) {
      return Json{{"image_id", id},
                  {"category_id", box.label},
                  {"bbox", {box.rect.x, box.rect.y, box.rect.width, box.rect.height}}};
    };
    for (const Box& box : score.each[i].labelled) records["labelled"].push_back(record(box));
    for (const Box& box : score.each[i].predicted)
      records["predicted"].emplace_back(record(box))["score"] = box.confidence;
  }
}

ExitCode run(const EvalArguments& arguments, Model (*open)(const std::string&, Device)) {
  if (arguments.labelled.empty() && arguments.crack_free.empty()) {
    throw UsageError("give a labelled set, or --crack-free and a folder");
  }
  if (arguments.labelled.empty() && !arguments.output.empty()) throw UsageError("-o: only a labelled set has curves");
  const Model model = open(arguments.model, arguments.device);
  std::optional<FolderLock> lock;
  if (!arguments.output.empty()) lock.emplace(arguments.output);
  Chart curves{.title = "Boxes at IoU 0.5", .x_label = "recall", .y_label = "precision"};
  Json records = {{"classes", model.info.classes},
                  {"images", Json::array()},
                  {"labelled", Json::array()},
                  {"predicted", Json::array()}};
  for (const fs::path& folder : arguments.labelled) {
    const LabelledSet set = read_labelled_set(folder);
    const SetScore score = score_labelled(model, set, arguments.tolerance_px, terminal_progress());
    print_scores(folder, score, arguments.json);
    if (arguments.output.empty()) continue;
    const fs::path name = fs::weakly_canonical(folder).filename();
    curves.series.push_back({std::format("{}, AP50 {:.3f}", name.string(), score.boxes.ap50), score.boxes.curve});
    add_records(set, score, records);
  }
  for (const fs::path& folder : arguments.crack_free) {
    const Flagged flagged = score_crack_free(model, folder, terminal_progress());
    print(folder, flagged.photos, {{"flagged", flagged.share}}, arguments.json);
  }
  if (!curves.series.empty()) {
    FileSet files;
    files.add(arguments.output / "pr-curve.svg", plot_svg({curves}));
    files.add(arguments.output / "scored-boxes.json", to_text(records));
    files.commit();
  }
  return kDone;
}

}  // namespace

void print_scores(const fs::path& set, const SetScore& score, bool json) {
  Json figures = Json::object();
  if (score.counts) {
    figures = {{"cl_iou", score.counts->centreline_iou()},
               {"completeness", score.counts->completeness()},
               {"correctness", score.counts->correctness()},
               {"pixel_f1", score.counts->pixel_f1()}};
  }
  figures.update({{"box_precision", score.boxes.precision},
                  {"box_recall", score.boxes.recall},
                  {"box_f1", score.boxes.f1},
                  {"box_ap50", score.boxes.ap50},
                  {"box_ap50_95", score.boxes.ap50_95}});
  print(set, score.photos, figures, json);
}

void add_eval(CommandLine& line, Model (*open)(const std::string&, Device)) {
  const auto arguments = std::make_shared<EvalArguments>();
  OptionList model;
  add_model_options(model, arguments->model, arguments->device);
  line.add("eval", "Score a model on labelled or crack-free photos", [=] { return run(*arguments, open); })
      .option("sets", arguments->labelled, "Labelled sets, in any format")
      .option("--crack-free", arguments->crack_free, "Folders of photos that hold no crack")
      .option("-o,--output", arguments->output, "A folder for pr-curve.svg and scored-boxes.json")
      .integer("--tolerance", arguments->tolerance_px, 0, 100, "How near two centrelines must be to match, in pixels")
      .flag("--json", arguments->json, "Print one JSON object for each set")
      .options(model)
      .threads();
}

void add_eval(CommandLine& line) { add_eval(line, load_model); }

}  // namespace hairline
