#include "train/train.h"

#include <climits>
#include <iostream>

#include "train/box_recipe.h"
#include "train/recipe.h"
#include "train/recipe_file.h"
#include "training/commands.h"

namespace hairline {
namespace {

struct TrainArguments {
  fs::path recipe;
  fs::path data;
  fs::path from;
  std::string variant;
  int epochs = 0;
  TrainOptions options;
};

TrainSummary train_either_kind(const TrainArguments& arguments) {
  const auto train_by = [&](auto recipe) {
    const fs::path& from = arguments.from;
    if (!from.empty()) recipe.from = from == "default" ? from : fs::weakly_canonical(fs::absolute(from));
    return train(recipe, arguments.options, terminal_progress());
  };
  const RecipeFile file(arguments.recipe, arguments.data);
  if (is_box_recipe(file)) {
    BoxRecipe recipe = load_box_recipe(file, arguments.variant);
    if (arguments.epochs > 0) recipe.set_epochs(arguments.epochs);
    return train_by(recipe);
  }
  if (!arguments.variant.empty() || arguments.epochs > 0) throw UsageError("--variant and --epochs are for box models");
  return train_by(load_recipe(file));
}

ExitCode run(const TrainArguments& arguments) {
  const TrainSummary summary = train_either_kind(arguments);
  if (summary.f32_score) {
    std::cout << std::format("Validation {}: {:.3f} in floats{}\n", summary.score_name, *summary.f32_score,
                             summary.int8_score ? std::format(", {:.3f} in INT8", *summary.int8_score) : "");
  }
  std::cout << std::format("Model: {}\n", summary.model.string());
  return kDone;
}

}  // namespace

void add_hardware(Command& command, Hardware& hardware) {
  command.option("--device", hardware.device, "cpu, cuda or cuda:N")
      .option("--precision", hardware.precision, "Of training; auto takes bf16 where the device has it")
      .one_of({"auto", "bf16", "f32"})
      .threads([&hardware](int count) { hardware.threads = count; });
}

void add_train(CommandLine& line) {
  const auto arguments = std::make_shared<TrainArguments>();
  TrainOptions& options = arguments->options;
  Command command = line.add(kTrain.name, kTrain.description, [=] { return run(*arguments); });
  command.option("recipe", arguments->recipe, "A YAML recipe")
      .required()
      .output(options.output, "The run's folder")
      .option("--data", arguments->data, "Where the recipe's relative paths start (default: its own folder)")
      .option("--variant", arguments->variant, "One of a box recipe's variants")
      .integer("--epochs", arguments->epochs, 0, 100'000, "Share this many epochs among a box recipe's stages")
      .option("--from", arguments->from, "Start from 'default', or from a run's folder or weights.safetensors")
      .flag("--resume", options.resume, "Continue the run in the output folder")
      .integer("--checkpoint-every", options.checkpoint_every, 1, INT_MAX,
               "A dense model's steps between checkpoints (default: a tenth of the run, from 100 to 1000)");
  add_hardware(command, options.hardware);
}

}  // namespace hairline
