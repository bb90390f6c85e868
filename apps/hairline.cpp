#include <unistd.h>

#include "commands/commands.h"

namespace hairline {
namespace {

[[noreturn]] void hand_to_trainer(char** argv) {
  const fs::path trainer = fs::read_symlink("/proc/self/exe").replace_filename("hairline-train");
  execv(trainer.c_str(), argv);
  throw Error("cannot start {}; 'make build' builds it", trainer);
}

ExitCode run(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "train") hand_to_trainer(argv);
  CommandLine line("Hairline finds and measures the cracks in photos of concrete.");
  for (const auto add : {add_inspect, add_detect, add_calibrate, add_plan, add_simulate, add_eval}) add(line);
  line.add("train", "Train a model from a recipe", [argv]() -> ExitCode { hand_to_trainer(argv); });
  return line.run(argc, argv);
}

}  // namespace
}  // namespace hairline

int main(int argc, char** argv) {
  return hairline::run_program([&] { return hairline::run(argc, argv); });
}
