// The commands that need LibTorch. `hairline` hands them to this program, so that inspection does not load it.

#include "command_line.h"
#include "terminal.h"
#include "train/train.h"

namespace hairline {
namespace {

struct TrainCommand {
  fs::path recipe;
  fs::path data;
  TrainOptions options;

  explicit TrainCommand(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("train", "Train a model from a recipe");
    command.add_option("recipe", recipe, "A YAML recipe")->required();
    command.add_option("-o,--output", options.output, "The run's folder")->required();
    command.add_option("--data", data, "Where the recipe's relative paths start (default: its own folder)");
    command.add_option("--from", options.from, "Start from 'default' or from a run's weights.safetensors");
    command.add_flag("--resume", options.resume, "Continue the run in the output folder");
    command.add_option("--checkpoint-every", options.checkpoint_every, "Steps between checkpoints")
        ->check(CLI::Range(1, INT_MAX))
        ->capture_default_str();
    command.add_option("--device", options.hardware.device, "cpu, cuda or cuda:N")->capture_default_str();
    command.add_option("--precision", options.hardware.precision, "auto takes bf16 where the device has it")
        ->check(CLI::IsMember({"auto", "bf16", "f32"}))
        ->capture_default_str();
    add_threads_option(command)->each([this](const std::string& count) { options.hardware.threads = std::stoi(count); });
    command.callback([this] { run(); });
  }

  void run() const {
    const TrainSummary summary = train(load_recipe(recipe, data), options, terminal_progress());
    if (summary.f32_centreline_iou && summary.int8_centreline_iou) {
      std::cout << std::format("Validation centreline IoU: {:.3f} in floats, {:.3f} in INT8\n",
                               *summary.f32_centreline_iou, *summary.int8_centreline_iou);
    }
    std::cout << std::format("Model: {}\n", options.output / "model.int8.onnx");
  }
};

}  // namespace
}  // namespace hairline

int main(int argc, char** argv) {
  return hairline::run_program([&] {
    CLI::App app("Hairline's training commands", "hairline");
    hairline::TrainCommand train(app);
    hairline::dispatch(app, argc, argv);
    return hairline::kDone;
  });
}
