#pragma once

#include <array>

#include "command_line.h"

/// The commands that need LibTorch. `hairline` hands them to `hairline-train`, so that inspection does not load it.
namespace hairline {

struct TrainingCommand {
  const char* name;
  const char* description;
};

inline constexpr TrainingCommand kTrain = {"train", "Train a model from a recipe"};
inline constexpr TrainingCommand kExport = {"export", "Write a run's weights as an ONNX model"};
inline constexpr TrainingCommand kTune = {"tune", "Sweep a box model's optimiser, batch size and learning rate"};
inline constexpr TrainingCommand kCompare = {"compare", "Tabulate the accuracy, size and speed of models or recipes"};
inline constexpr std::array kTrainingCommands = {kTrain, kExport, kTune, kCompare};

void add_train(CommandLine& line);
void add_export(CommandLine& line);
void add_tune(CommandLine& line);
void add_compare(CommandLine& line);

struct Hardware;

/// --device, --precision and --threads.
void add_hardware(Command& command, Hardware& hardware);

}  // namespace hairline
