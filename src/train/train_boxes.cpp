// A box model's training run.

#include <opencv2/imgproc.hpp>

#include "core/statistics.h"
#include "labels/anchors.h"
#include "pipeline/eval_job.h"
#include "train/box_loss.h"
#include "train/box_sampler.h"
#include "train/export.h"
#include "train/learner.h"
#include "train/run_folder.h"
#include "train/torch_model.h"
#include "train/train.h"
#include "train/transfer.h"
#include "train/two_stage_loss.h"

namespace hairline {
namespace {

/// The anchors that each family published for COCO, scaled from the input that they were made for.
std::vector<cv::Size2f> coco_anchors(const Architecture& architecture, int input_px) {
  using Sizes = std::vector<cv::Size2f>;
  auto [made_for, anchors] =
      architecture.strides.size() == 2
          ? std::pair(416, Sizes{{10, 14}, {23, 27}, {37, 58}, {81, 82}, {135, 169}, {344, 319}})
      : architecture.head == Head::kYoloV3
          ? std::pair(
                416,
                Sizes{{10, 13}, {16, 30}, {33, 23}, {30, 61}, {62, 45}, {59, 119}, {116, 90}, {156, 198}, {373, 326}})
          : std::pair(
                512,
                Sizes{{12, 16}, {19, 36}, {40, 28}, {36, 75}, {76, 55}, {72, 146}, {142, 110}, {192, 243}, {459, 401}});
  for (cv::Size2f& anchor : anchors) anchor = anchor * (static_cast<float>(input_px) / static_cast<float>(made_for));
  return anchors;
}

std::vector<cv::Mat3b> with_boxes(const BoxBatch& batch) {
  std::vector<cv::Mat3b> pictures = unstack(batch.photos);
  for (size_t i = 0; i < pictures.size(); ++i) {
    for (const Box& box : batch.boxes[i]) cv::rectangle(pictures[i], cv::Rect(box.rect), {0, 0, 255});
  }
  return pictures;
}

class BoxRun {
 public:
  BoxRun(const BoxRecipe& recipe, const TrainOptions& options, const Progress& progress)
      : recipe_(recipe),
        progress_(progress),
        hardware_(resolve(options.hardware)),
        set_(read_labelled_set(recipe.train)),
        validation_(recipe.validation.empty() ? LabelledSet() : read_labelled_set(recipe.validation)),
        folder_(options.output, options.resume) {
    if (!validation_.photos.empty()) match_classes(validation_.classes, set_.classes);
    checkpoint_.provenance = provenance_of(recipe);
    std::optional<Checkpoint> last = folder_.last_checkpoint(checkpoint_.provenance);
    examples_ = load_box_examples(set_, recipe, progress);
    if (last) {
      checkpoint_ = std::move(*last);
    } else {
      start();
    }
    architecture_ = build(checkpoint_.design);
    for (const BoxStage& stage : recipe.stages) total_steps_ += stage.epochs * steps_per_epoch(stage);
  }

  TrainSummary finish() {
    Learner learner(checkpoint_, hardware_, recipe_.optimiser);
    int first_step = 0;
    int first_epoch = 0;
    for (size_t i = 0; i < recipe_.stages.size(); ++i) {
      run_stage(learner, i, first_step, first_epoch);
      first_step += recipe_.stages[i].epochs * steps_per_epoch(recipe_.stages[i]);
      first_epoch += recipe_.stages[i].epochs;
    }
    if (!checkpoint_.state.best.empty()) checkpoint_.weights = std::move(checkpoint_.state.best);
    checkpoint_.state = {};
    if (architecture_.second_stage) {
      write_file(folder_.file(kWeightsFile), to_bytes(checkpoint_));
      return {folder_.file(kWeightsFile), "AP50", validate(torch_model(checkpoint_, hardware_)), {}};
    }
    const auto [f32, int8] =
        write_models(checkpoint_, calibration_inputs(checkpoint_.info, set_.photos), folder_.file(""));
    return {model_file(folder_.file(""), Precision::kInt8), "AP50", validate(open_model(f32, recipe_.name)),
            validate(open_model(int8, recipe_.name))};
  }

 private:
  void start() {
    checkpoint_.design = recipe_.design;
    checkpoint_.design.classes = static_cast<int>(set_.classes.size());
    const Architecture architecture = build(checkpoint_.design);
    const std::vector<cv::Size2f> sizes = box_sizes(examples_, recipe_.boxes.input_px);
    if (sizes.empty()) throw Error("{} has no labelled object to learn from", recipe_.train);
    BoxSettings boxes = recipe_.boxes;
    boxes.strides = architecture.strides;
    std::vector<int> sides;
    sides.reserve(examples_.size());
    for (const BoxExample& example : examples_) sides.push_back(example.original_px);
    boxes.photo_px = std::max(16, median(sides));
    if (architecture.second_stage) {
      boxes.anchors = proposal_anchors();
    } else if (recipe_.anchors == AnchorSource::kCoco) {
      boxes.anchors = coco_anchors(architecture, boxes.input_px);
    } else if (recipe_.anchors == AnchorSource::kKMeans) {
      boxes.anchors = fit_anchors(sizes, static_cast<int>(boxes.strides.size()) * recipe_.design.anchors_per_level);
    }
    checkpoint_.info = {.architecture = recipe_.design.name,
                        .head = architecture.head,
                        .classes = set_.classes,
                        .stride = Architecture::kStride,
                        .boxes = boxes,
                        .credit = recipe_.credit};
    checkpoint_.weights = starting_weights(checkpoint_.design, recipe_.seed);
    if (!recipe_.from.empty()) {
      transfer_from_run(checkpoint_, recipe_.from);
    } else if (!recipe_.pretrained.empty()) {
      transfer_from_timm(checkpoint_, recipe_.pretrained);
    }
    folder_.begin(checkpoint_, to_yaml(recipe_), boxes.input_px, hardware_);
  }

  [[nodiscard]] int steps_per_epoch(const BoxStage& stage) const {
    return (static_cast<int>(examples_.size()) + stage.batch - 1) / stage.batch;
  }

  [[nodiscard]] std::optional<double> validate(const Model& model) const {
    if (validation_.photos.empty()) return std::nullopt;
    return score_labelled(model, validation_).boxes.ap50;
  }

  /// The first checkpoint with the best validation so far.
  [[nodiscard]] MetricsRow best_row() const {
    const std::vector<MetricsRow> rows = read_metrics(checkpoint_.state.metrics);
    return rows.empty() ? MetricsRow{} : *std::ranges::max_element(rows, {}, &MetricsRow::score);
  }

  [[nodiscard]] bool out_of_patience(size_t index, int first_step) const {
    return recipe_.patience > 0 && index + 1 == recipe_.stages.size() && best_row().score > 0 &&
           checkpoint_.state.step - std::max(first_step, best_row().step) >=
               recipe_.patience * steps_per_epoch(recipe_.stages[index]);
  }

  [[nodiscard]] at::Tensor loss(const BoxBatch& batch, int step, const Tensors& weights,
                                const at::Tensor& input) const {
    const cv::Size size(batch.photos.cols, batch.photos.cols);
    const std::vector<at::Tensor> outputs = outputs_of(architecture_.graph, weights, input, true);
    if (!architecture_.second_stage) return yolo_loss(checkpoint_.info, recipe_.loss, outputs, size, batch.boxes);
    return two_stage_loss(architecture_, checkpoint_.info, weights, outputs, size, batch.boxes,
                          {static_cast<uint64_t>(recipe_.seed), static_cast<uint64_t>(step)});
  }

  void run_stage(Learner& learner, size_t index, int first_step, int first_epoch) {
    const BoxStage& stage = recipe_.stages[index];
    const int per_epoch = steps_per_epoch(stage);
    const int steps = stage.epochs * per_epoch;
    const auto draw = [&](int step) {
      return prepare(hardware_, [&, step] {
        return draw_batch(recipe_, examples_, first_epoch + step / per_epoch, step % per_epoch, stage.batch);
      });
    };
    if (checkpoint_.state.step < first_step || out_of_patience(index, first_step)) return;
    if (checkpoint_.state.step == first_step) folder_.save_samples(with_boxes(draw(0).get()), index);
    // A backbone that has learned nothing has nothing to keep.
    learner.freeze_backbone(stage.frozen && (!recipe_.from.empty() || !recipe_.pretrained.empty()));
    double loss_sum = 0;
    std::future<BoxBatch> next = draw(checkpoint_.state.step - first_step);
    for (int step = checkpoint_.state.step - first_step; step < steps;) {
      const BoxBatch batch = next.get();
      const double rate = stage.rates.at(step, steps);
      next = draw(++step);
      loss_sum += learner.learn(batch.photos, rate, [&](const Tensors& weights, const at::Tensor& input) {
        return loss(batch, first_step + step, weights, input);
      });
      progress_("Training", first_step + step, total_steps_);
      if (step % (int64_t{per_epoch} * recipe_.validate_every) != 0 && step != steps) continue;
      const double mean_loss = std::exchange(loss_sum, 0) / (first_step + step - checkpoint_.state.step);
      learner.save_to(checkpoint_);
      const auto score = validation_.photos.empty() ? std::nullopt : validate(torch_model(checkpoint_, hardware_));
      // Of equal scores the later wins, since it has had longer to settle.
      if (score && *score + 5e-5 >= best_row().score) checkpoint_.state.best = checkpoint_.weights;
      checkpoint_.state.metrics += to_line({first_step + step, index, rate, mean_loss, score});
      folder_.save(checkpoint_);
      if (out_of_patience(index, first_step)) return;
    }
  }

  const BoxRecipe& recipe_;
  const Progress& progress_;
  Hardware hardware_;
  LabelledSet set_;
  LabelledSet validation_;
  RunFolder folder_;
  std::vector<BoxExample> examples_;
  Checkpoint checkpoint_;
  Architecture architecture_;
  int total_steps_ = 0;
};

}  // namespace

TrainSummary train(const BoxRecipe& recipe, const TrainOptions& options, const Progress& progress) {
  return BoxRun(recipe, options, progress).finish();
}

}  // namespace hairline
