#include <iostream>

#include "train/compare.h"
#include "train/tune.h"
#include "training/commands.h"

namespace hairline {
namespace {

void add_study_options(Command& command, StudyOptions& options) {
  command.output(options.output, "The folder for the runs and tables; a stopped study carries on there")
      .option("--data", options.data, "Where the recipes' relative paths start (default: their own folder)")
      .integer("--epochs", options.epochs, 0, 100'000, "Train each run for this many epochs instead")
      .option("--shard", "I/N", "Train only every Nth run, from the Ith; a run without it then makes the tables",
              [&options](const std::string& text) { options.shard = parse_shard(text); });
  add_hardware(command, options.hardware);
}

ExitCode print(const std::string& tables) {
  std::cout << tables;
  return kDone;
}

}  // namespace

void add_tune(CommandLine& line) {
  const auto options = std::make_shared<TuneOptions>();
  Command command = line.add(kTune.name, kTune.description, [=] { return print(tune(*options, terminal_progress())); });
  command.option("recipe", options->recipe, "A box model's recipe, with a validation set")
      .required()
      .option("--variant", options->variant, "One of the recipe's variants");
  add_study_options(command, options->study);
}

void add_compare(CommandLine& line) {
  const auto options = std::make_shared<CompareOptions>();
  Command command =
      line.add(kCompare.name, kCompare.description, [=] { return print(compare(*options, terminal_progress())); });
  command
      .option("models", options->models,
              "Shipped models, model files, runs' folders, and recipes to train with their variants")
      .required()
      .option("--test", options->test, "The labelled set to score on")
      .required();
  add_study_options(command, options->study);
}

}  // namespace hairline
