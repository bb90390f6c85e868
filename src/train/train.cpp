#include "train/train.h"

#include <algorithm>
#include <future>

#include "core/parallel.h"
#include "detect/detector.h"
#include "imaging/draw.h"
#include "metrics/mask_scores.h"
#include "train/export.h"
#include "train/run_folder.h"
#include "zoo/architectures.h"

namespace hairline {
namespace {

/// A linear warm-up, then half a cosine.
double learning_rate_at(const Stage& stage, int step) {
  const int warm_up = std::min(300, stage.steps / 10);
  if (step < warm_up) return stage.learning_rate * (step + 1) / warm_up;
  const double phase = std::numbers::pi * (step - warm_up) / (stage.steps - warm_up);
  return std::lerp(stage.final_learning_rate, stage.learning_rate, (1 + std::cos(phase)) / 2);
}

Checkpoint starting_point(const Recipe& recipe, const fs::path& from) {
  Checkpoint start{.architecture = recipe.architecture, .credit = recipe.credit};
  if (from.empty()) {
    start.weights =
        graph::initial_weights(find_architecture(recipe.architecture).graph, {static_cast<uint64_t>(recipe.seed)});
    std::ranges::fill(start.weights.at("head.bias").values, -4.F);  // Nearly every pixel is sound.
    for (float& weight : start.weights.at("head.weight").values) weight *= 0.2F;
    return start;
  }
  const Checkpoint earlier = load_checkpoint(from);
  if (earlier.architecture != recipe.architecture) {
    throw Error("{} is a '{}' network, but the recipe asks for '{}'", from, earlier.architecture, recipe.architecture);
  }
  start.weights = earlier.weights;
  if (earlier.credit != start.credit) start.credit += (start.credit.empty() ? "" : " ") + earlier.credit;
  return start;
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
        folder_(options.output, recipe, options.resume),
        checkpoint_(folder_.last_checkpoint().value_or(starting_point(recipe, options.from))),
        learner_(find_architecture(recipe.architecture).graph, checkpoint_, hardware_, recipe.weight_decay) {
    for (const Source& source : recipe.sources) examples_.push_back(load_examples(source.kind, source.path, progress));
    if (!recipe.validation.empty()) validation_ = load_examples(SourceKind::kLabelled, recipe.validation, progress);
    if (checkpoint_.state.step > 0) return;
    folder_.save_settings(recipe, hardware_, options.from);
    folder_.save(checkpoint_);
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
    const Checkpoint result{
        .architecture = checkpoint_.architecture, .credit = checkpoint_.credit, .weights = checkpoint_.weights};
    const std::string f32 = export_model(result, recipe_.thresholds);
    const std::string int8 = export_model(result, recipe_.thresholds, calibration_crops());
    write_file(folder_.file("weights.safetensors"), to_bytes(result));
    write_file(folder_.file("model.f32.onnx"), f32);
    write_file(folder_.file("model.int8.onnx"), int8);
    return {.f32_centreline_iou = validate(f32, validation_), .int8_centreline_iou = validate(int8, validation_)};
  }

 private:
  void consult_teacher(const Stage& stage) {
    const Checkpoint weights{.architecture = checkpoint_.architecture, .weights = checkpoint_.state.teacher};
    const Model teacher = open_model(export_model(weights, recipe_.thresholds), "the model being trained");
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
    folder_.save_samples(sampler.batch(first_step), index);
    // A GPU learns while the processor draws the next batch. A processor has no cores to spare for that.
    const auto draw = [&, policy = hardware_.device == "cpu" ? std::launch::deferred : std::launch::async](int step) {
      return std::async(policy, &Sampler::batch, &sampler, step);
    };
    const int end = first_step + stage.steps;
    double loss_sum = 0;
    std::future<Batch> next = draw(checkpoint_.state.step);
    for (int step = checkpoint_.state.step; step < end;) {
      const Batch batch = next.get();
      const double rate = learning_rate_at(stage, step - first_step);
      next = draw(++step);
      loss_sum += learner_.learn(batch, rate);
      if (step % options_.checkpoint_every == 0 || step == end) {
        const double loss = std::exchange(loss_sum, 0) / (step - checkpoint_.state.step);
        learner_.save_to(checkpoint_);
        const auto score = validate(export_model(checkpoint_, recipe_.thresholds), validation_);
        checkpoint_.state.metrics += metrics_row(step, index, rate, loss, score);
        folder_.save(checkpoint_);
      }
      progress_("Training", step, recipe_.total_steps());
    }
  }

  [[nodiscard]] std::vector<cv::Mat3b> calibration_crops() const {
    Stage stage = recipe_.stages.back();
    stage.batch = 128;
    const Batch batch = Sampler(recipe_, stage, examples_).batch(recipe_.total_steps());
    std::vector<cv::Mat3b> crops(batch.size);
    for (int i = 0; i < batch.size; ++i) crops[i] = batch.photos.rowRange(i * stage.crop, (i + 1) * stage.crop);
    return crops;
  }

  const Recipe& recipe_;
  const TrainOptions& options_;
  const Progress& progress_;
  Hardware hardware_;
  RunFolder folder_;
  Checkpoint checkpoint_;
  Learner learner_;
  std::vector<Examples> examples_;
  Examples validation_;
};

}  // namespace

TrainSummary train(const Recipe& recipe, const TrainOptions& options, const Progress& progress) {
  return Run(recipe, options, progress).finish();
}

}  // namespace hairline
