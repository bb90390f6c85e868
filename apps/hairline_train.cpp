// The commands that need LibTorch. `hairline` hands them to this program, so that inspection does not load it.

#include <climits>
#include <iostream>

#include "command_line.h"
#include "train/train.h"

namespace hairline {
namespace {

struct TrainArguments {
  fs::path recipe;
  fs::path data;
  TrainOptions options;
};

ExitCode run_train(const TrainArguments& arguments) {
  const TrainSummary summary =
      train(load_recipe(arguments.recipe, arguments.data), arguments.options, terminal_progress());
  if (summary.f32_centreline_iou && summary.int8_centreline_iou) {
    std::cout << std::format("Validation centreline IoU: {:.3f} in floats, {:.3f} in INT8\n",
                             *summary.f32_centreline_iou, *summary.int8_centreline_iou);
  }
  std::cout << std::format("Model: {}\n", (arguments.options.output / "model.int8.onnx").string());
  return kDone;
}

void add_train(CommandLine& line) {
  const auto arguments = std::make_shared<TrainArguments>();
  TrainOptions& options = arguments->options;
  line.add("train", "Train a model from a recipe", [=] { return run_train(*arguments); })
      .option("recipe", arguments->recipe, "A YAML recipe")
      .required()
      .output(options.output, "The run's folder")
      .option("--data", arguments->data, "Where the recipe's relative paths start (default: its own folder)")
      .option("--from", options.from, "Start from 'default' or from a run's weights.safetensors")
      .flag("--resume", options.resume, "Continue the run in the output folder")
      .integer("--checkpoint-every", options.checkpoint_every, 1, INT_MAX, "Steps between checkpoints")
      .option("--device", options.hardware.device, "cpu, cuda or cuda:N")
      .option("--precision", options.hardware.precision, "auto takes bf16 where the device has it")
      .one_of({"auto", "bf16", "f32"})
      .threads([&options](int count) { options.hardware.threads = count; });
}

}  // namespace
}  // namespace hairline

int main(int argc, char** argv) {
  return hairline::run_program([&] {
    hairline::CommandLine line("Hairline's training commands");
    hairline::add_train(line);
    return line.run(argc, argv);
  });
}
