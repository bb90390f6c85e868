#include "train/compare.h"

#include <chrono>

#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "detect/box_detector.h"
#include "detect/detector.h"
#include "imaging/plot.h"
#include "media/photo.h"
#include "pipeline/eval_job.h"
#include "pipeline/models.h"
#include "train/export.h"
#include "train/recipe_file.h"
#include "train/torch_model.h"

namespace hairline {
namespace {

struct Entry {
  std::string name;
  fs::path run;  ///< Where it is trained, unless it was given.
  std::optional<Model> given;
};

/// On a processor a run is timed as it is deployed, in INT8. On a GPU its weights run on LibTorch.
Model open_source(const fs::path& source, const Hardware& hardware) {
  if (!fs::is_directory(source)) return load_any_model(source, hardware);
  const fs::path exported = model_file(source, Precision::kInt8);
  if (hardware.device == "cpu" && fs::exists(exported)) return load_any_model(exported, hardware);
  return with_tracer(torch_model(load_checkpoint(source), hardware));
}

/// From decoded photos to boxes, with every core busy: the best of three rounds of a second or more.
double frames_per_second(const Model& model, const std::vector<cv::Mat3b>& photos) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  for (int round = 0; round < 3; ++round) {
    const auto began = Clock::now();
    double frames = 0;
    while (Clock::now() - began < std::chrono::seconds(1)) {
      parallel_for(photos.size(), [&](size_t i) {
        if (model.info.head == Head::kDense) {
          detect_cracks(model, photos[i]);
        } else {
          merge_tiles(find_boxes(model, photos[i], model.info.boxes.confidence), model.info.boxes);
        }
      });
      frames += static_cast<double>(photos.size());
    }
    best = std::max(best, frames / std::chrono::duration<double>(Clock::now() - began).count());
  }
  return best;
}

}  // namespace

std::string compare(const CompareOptions& options, const Progress& progress) {
  constexpr size_t kTimedPhotos = 16;
  const StudyOptions& study = options.study;
  // One stream for each core, as in use.
  const Hardware hardware = resolve({study.hardware.device, study.hardware.precision, 1});
  const LabelledSet test = read_labelled_set(options.test);
  std::vector<Entry> entries;
  std::vector<BoxRecipe> recipes;
  // A mistyped name, or a test of other classes, should not cost the hours of training.
  for (const fs::path& model : options.models) {
    if (const std::string kind = lower_case(model.extension().string()); kind != ".yaml" && kind != ".yml") {
      Model given = open_source(model, hardware);
      match_classes(test.classes, given.info.classes);
      entries.push_back({.name = model, .given = std::move(given)});
      continue;
    }
    for (const BoxRecipe& recipe : load_box_recipes({model, study.data})) {
      if (recipes.empty() || recipe.train != recipes.back().train)
        match_classes(test.classes, read_labelled_set(recipe.train).classes);
      recipes.push_back(recipe);
      entries.push_back({.name = recipe.name, .run = study.output / recipe.name});
    }
  }
  const FolderLock lock = lock_study(study);
  train_all(recipes, study, progress);
  resolve(hardware);  // Training has set LibTorch's threads.
  if (study.shard.is_set()) return study.shard.done_message("the table");

  std::vector<cv::Mat3b> photos;
  for (size_t i = 0; i < std::min(kTimedPhotos, test.photos.size()); ++i)
    photos.push_back(read_photo(test.photos[i].photo));
  Json rows = Json::array();
  Chart curves{.title = "Boxes at IoU 0.5", .x_label = "recall", .y_label = "precision"};
  for (const Entry& entry : entries) {
    Json& row = rows.emplace_back(Json{{"model", entry.name}});
    for (const char* column : {"precision", "recall", "f1", "ap50", "ap50_95", "cl_iou", "parameters", "f32_mb",
                               "input_px", "gflops", "fps", "run_on"}) {
      row[column] = nullptr;
    }
    if (!entry.given && has_diverged(entry.run)) {
      row["run_on"] = "diverged in training";
      continue;
    }
    const Model model = entry.given ? *entry.given : open_source(entry.run, hardware);
    const SetScore score = score_labelled(model, test, kDefaultTolerancePx, progress);
    const int stride = Architecture::kStride;
    const int input_px = model.info.head != Head::kDense
                             ? model.info.boxes.input_px
                             : (std::max(photos[0].cols, photos[0].rows) + stride - 1) / stride * stride;
    const Cost found = cost(design_of(model.engine->metadata(), entry.name), input_px);
    row.update({{"precision", rounded(score.boxes.precision, 3)},
                {"recall", rounded(score.boxes.recall, 3)},
                {"f1", rounded(score.boxes.f1, 3)},
                {"ap50", rounded(score.boxes.ap50, 3)},
                {"ap50_95", rounded(score.boxes.ap50_95, 3)},
                {"cl_iou", score.counts ? Json(rounded(score.counts->centreline_iou(), 3)) : Json()},
                {"parameters", found.parameters},
                {"f32_mb", rounded(4e-6 * static_cast<double>(found.folded_parameters), 1)},
                {"input_px", input_px},
                {"gflops", rounded(1e-9 * static_cast<double>(found.flops), 2)},
                {"fps", rounded(frames_per_second(model, photos), 1)},
                {"run_on", std::format("{}, {}", model.engine->name(), model.info.precision)}});
    curves.series.push_back({entry.name, score.boxes.curve});
  }
  FileSet files;
  files.add(study.output / "pr-curves.svg", plot_svg({curves}));
  std::string table = add_table(files, study.output / "comparison", rows);
  files.commit();
  return table;
}

}  // namespace hairline
