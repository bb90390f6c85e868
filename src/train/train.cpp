#include "train/train.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "detect/detector.h"
#include "imaging/draw.h"
#include "metrics/mask_scores.h"
#include "train/export.h"
#include "train/learner.h"
#include "train/loss.h"
#include "train/run_folder.h"
#include "train/sampler.h"
#include "train/transfer.h"

namespace hairline {
namespace {

Checkpoint starting_point(const Recipe& recipe, const RunFolder& folder) {
  Provenance provenance = provenance_of(recipe);
  if (auto last = folder.last_checkpoint(provenance)) return std::move(*last);
  Checkpoint start{.design = {.name = recipe.architecture, .width = recipe.width},
                   .info = dense_info(recipe.architecture, recipe.thresholds, recipe.credit),
                   .provenance = std::move(provenance)};
  start.weights = starting_weights(start.design, recipe.seed);
  if (!recipe.from.empty()) transfer_from_run(start, recipe.from);
  return start;
}

std::vector<cv::Mat3b> crops_above_labels(const Batch& batch) {
  std::vector<cv::Mat3b> pictures = unstack(batch.photos);
  for (int i = 0; i < batch.size; ++i) {
    cv::Mat3b labels;
    cv::cvtColor(batch.labels.rowRange(i * batch.labels.cols, (i + 1) * batch.labels.cols) * (255. / +kCentreline),
                 labels, cv::COLOR_GRAY2BGR);
    cv::vconcat(pictures[i].clone(), labels, pictures[i]);
  }
  return pictures;
}

std::optional<double> validate(const std::string& onnx, const Examples& examples) {
  if (examples.empty()) return std::nullopt;
  const Model model = open_model(onnx, "the model being trained");
  std::vector<MaskCounts> counts(examples.size());
  parallel_for(examples.size(), [&](size_t i) {
    const cv::Size size = examples[i].photo.size();
    counts[i] = compare_masks(draw_mask(detect_cracks(model, examples[i].photo), size),
                              examples[i].mask.empty() ? cv::Mat1b(size, 0) : examples[i].mask);
  });
  MaskCounts total;
  for (const MaskCounts& one : counts) total += one;
  return total.centreline_iou();
}

class Run {
 public:
  Run(const Recipe& recipe, const TrainOptions& options, const Progress& progress)
      : recipe_(recipe),
        options_(options),
        progress_(progress),
        hardware_(resolve(options.hardware)),
        folder_(options.output, options.resume),
        checkpoint_(starting_point(recipe, folder_)),
        graph_(build(checkpoint_.design).graph),
        learner_(checkpoint_, hardware_, {.kind = Optimiser::kAdamW, .weight_decay = recipe.weight_decay}) {
    for (const Source& source : recipe.sources) examples_.push_back(load_examples(source.kind, source.path, progress));
    if (!recipe.validation.empty()) validation_ = load_examples(SourceKind::kLabelled, recipe.validation, progress);
    if (checkpoint_.state.step == 0)
      folder_.begin(checkpoint_, to_yaml(recipe), find_architecture(recipe.architecture).input_px, hardware_);
  }

  TrainSummary finish() {
    int first_step = 0;
    for (size_t i = 0; i < recipe_.stages.size(); first_step += recipe_.stages[i++].steps) {
      // A finished last stage is entered too, since calibration draws on its labels.
      if (checkpoint_.state.step >= first_step + recipe_.stages[i].steps && i + 1 < recipe_.stages.size()) continue;
      if (checkpoint_.state.step == first_step) checkpoint_.state.teacher = checkpoint_.weights;
      consult_teacher(recipe_.stages[i]);
      run_stage(i, first_step);
    }
    checkpoint_.state = {};
    const auto [f32, int8] = write_models(checkpoint_, calibration_crops(), options_.output);
    return {.model = model_file(options_.output, Precision::kInt8),
            .score_name = "centreline IoU",
            .f32_score = validate(f32, validation_),
            .int8_score = validate(int8, validation_)};
  }

 private:
  void consult_teacher(const Stage& stage) {
    const Checkpoint weights{
        .design = checkpoint_.design, .info = checkpoint_.info, .weights = checkpoint_.state.teacher};
    const Model teacher = open_model(export_model(weights, Precision::kF32), "the model being trained");
    for (size_t i = 0; i < examples_.size(); ++i) {
      const SourceKind kind = recipe_.sources[i].kind;
      if (kind == SourceKind::kCracked && stage.mix[i] > 0) label_with_model(examples_[i], teacher, progress_);
      if (kind != SourceKind::kCrackFree) continue;
      for (Example& example : examples_[i]) example = {.photo = example.photo};
      if (stage.mine && stage.mix[i] > 0) mine_mistakes(examples_[i], teacher, progress_);
    }
  }

  void run_stage(size_t index, int first_step) {
    const Stage& stage = recipe_.stages[index];
    const Sampler sampler(recipe_, stage, examples_);
    folder_.save_samples(crops_above_labels(sampler.batch(first_step)), index);
    const auto draw = [&](int step) { return prepare(hardware_, [&sampler, step] { return sampler.batch(step); }); };
    const int end = first_step + stage.steps;
    const int every =
        options_.checkpoint_every > 0 ? options_.checkpoint_every : std::clamp(recipe_.total_steps() / 10, 100, 1000);
    double loss_sum = 0;
    std::future<Batch> next = draw(checkpoint_.state.step);
    for (int step = checkpoint_.state.step; step < end;) {
      const Batch batch = next.get();
      const double rate = stage.rates.at(step - first_step, stage.steps);
      next = draw(++step);
      loss_sum += learner_.learn(batch.photos, rate, [&](const Tensors& weights, const at::Tensor& input) {
        return crack_loss(outputs_of(graph_, weights, input, true)[0], batch.labels);
      });
      if (step % every == 0 || step == end) {
        const double loss = std::exchange(loss_sum, 0) / (step - checkpoint_.state.step);
        learner_.save_to(checkpoint_);
        const auto score = validate(export_model(checkpoint_, Precision::kF32), validation_);
        checkpoint_.state.metrics += to_line({step, index, rate, loss, score});
        folder_.save(checkpoint_);
      }
      progress_("Training", step, recipe_.total_steps());
    }
  }

  [[nodiscard]] std::vector<cv::Mat3b> calibration_crops() const {
    Stage stage = recipe_.stages.back();
    stage.batch = 128;
    return unstack(Sampler(recipe_, stage, examples_).batch(recipe_.total_steps()).photos);
  }

  const Recipe& recipe_;
  const TrainOptions& options_;
  const Progress& progress_;
  Hardware hardware_;
  RunFolder folder_;
  Checkpoint checkpoint_;
  graph::Graph graph_;
  Learner learner_;
  std::vector<Examples> examples_;
  Examples validation_;
};

}  // namespace

TrainSummary train(const Recipe& recipe, const TrainOptions& options, const Progress& progress) {
  return Run(recipe, options, progress).finish();
}

}  // namespace hairline
