#include "commands/eval.h"
#include "train/torch_model.h"
#include "training/commands.h"

namespace hairline {
namespace {

ExitCode run(int argc, char** argv) {
  keep_freed_memory();
  CommandLine line("Hairline's training commands");
  for (const auto add : {add_train, add_export, add_tune, add_compare}) add(line);
  add_eval(line,
           [](const std::string& name, Device device) { return load_any_model(name, {to_string(device), "f32", 1}); });
  return line.run(argc, argv);
}

}  // namespace
}  // namespace hairline

int main(int argc, char** argv) {
  return hairline::run_program([&] { return hairline::run(argc, argv); });
}
