#include <iostream>

#include "commands/commands.h"
#include "core/parallel.h"
#include "core/text.h"
#include "pipeline/bench_job.h"
#include "pipeline/models.h"

namespace hairline {
namespace {

struct BenchArguments {
  std::vector<fs::path> photos;
  std::string model = "default";
  Device device;
};

ExitCode run(const BenchArguments& arguments) {
  const Model model = load_model(arguments.model, arguments.device);
  const BenchResult result = bench(model, arguments.photos, terminal_progress());
  std::cout << std::format("{} in {}, {}\nFor a photo of {:.1f} megapixels, on one core:\n", model.name,
                           model.info.precision, model.engine->name(), result.megapixels);
  for (const auto& [name, milliseconds] : result.stages)
    std::cout << std::format("  {:<26}{:>8.1f} ms\n", name, milliseconds);
  std::cout << std::format("Decoding and detecting on {}: {:.1f} ms a photo\n", count_of(core_count(), "core"),
                           result.detect_ms);
  return kDone;
}

}  // namespace

void add_bench(CommandLine& line) {
  const auto arguments = std::make_shared<BenchArguments>();
  OptionList model;
  add_model_options(model, arguments->model, arguments->device);
  line.add("bench", "Time each stage of the work on this machine", [=] { return run(*arguments); })
      .option("photos", arguments->photos, "Photos, of which the first eight are timed (default: a simulated one)")
      .options(model)
      .threads();
}

}  // namespace hairline
