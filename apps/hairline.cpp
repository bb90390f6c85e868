#include <unistd.h>

#include <algorithm>

#include "commands/commands.h"
#include "training/commands.h"

namespace hairline {
namespace {

[[noreturn]] void hand_to_trainer(char** argv) {
  const fs::path trainer = fs::read_symlink("/proc/self/exe").replace_filename("hairline-train");
  execv(trainer.c_str(), argv);
  throw Error("cannot start {}; 'make build' builds it", trainer);
}

bool needs_trainer(const std::vector<std::string_view>& words) {
  if (words.empty()) return false;
  const auto is_checkpoint = [](std::string_view word) { return word.ends_with(".safetensors"); };
  return std::ranges::count(kTrainingCommands, words[0], &TrainingCommand::name) > 0 ||
         (words[0] == "eval" && std::ranges::any_of(words, is_checkpoint));
}

ExitCode run(int argc, char** argv) {
  if (needs_trainer({argv + 1, argv + argc})) hand_to_trainer(argv);
  CommandLine line("Hairline finds and measures the cracks in photos of concrete.");
  for (const auto add : {add_inspect, add_diff, add_detect, add_calibrate, add_plan, add_simulate, add_eval,
                         add_dataset, add_models, add_bench})
    add(line);
  for (const auto& [name, description] : kTrainingCommands) {
    line.add(name, description, [argv]() -> ExitCode { hand_to_trainer(argv); });
  }
  return line.run(argc, argv);
}

}  // namespace
}  // namespace hairline

int main(int argc, char** argv) {
  return hairline::run_program([&] { return hairline::run(argc, argv); });
}
