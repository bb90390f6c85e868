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
#include "train/torch_model.h"

namespace hairline {
namespace {

struct Entry {
  std::string name;
  fs::path source;
};

/// On a processor a run is timed as it is deployed, in INT8. On a GPU its weights run on LibTorch.
fs::path model_of(const fs::path& source, const Hardware& hardware) {
  if (!fs::is_directory(source)) return source;
  const bool exported = hardware.device == "cpu" && fs::exists(source / "model.int8.onnx");
  return source / (exported ? "model.int8.onnx" : "weights.safetensors");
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
  const Hardware hardware = resolve(study.hardware);
  const LabelledSet test = read_labelled_set(options.test);
  std::vector<Entry> entries;
  std::vector<BoxRecipe> recipes;
  for (const fs::path& model : options.models) {
    if (const std::string kind = lower_case(model.extension().string()); kind != ".yaml" && kind != ".yml") {
      load_any_model(model_of(model, hardware), hardware);  // A mistyped name should not cost the hours of training.
      entries.push_back({model, model});
      continue;
    }
    for (const BoxRecipe& recipe : load_box_recipes(model, study.data)) {
      recipes.push_back(recipe);
      entries.push_back({recipe.name, study.output / recipe.name});
    }
  }
  train_all(recipes, study, progress);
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
    if (has_diverged(entry.source)) {
      row["run_on"] = "diverged in training";
      continue;
    }
    // One stream for each core, as in use.
    const Model model = load_any_model(model_of(entry.source, hardware), {hardware.device, hardware.precision, 1});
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
  write_file(study.output / "pr-curves.svg", plot_svg({curves}));
  return write_table(study.output / "comparison", rows);
}

}  // namespace hairline
