#include <iostream>

#include "commands/commands.h"
#include "core/json.h"
#include "zoo/architectures.h"

namespace hairline {
namespace {

struct ModelsArguments {
  Design design;
  int input_px = 0;
  bool json = false;
};

void print(const Design& design, const std::string& label, const ModelsArguments& arguments) {
  constexpr std::string_view kRow = "{:<34}{:>12}{:>12}{:>9}{:>7}{:>8}\n";
  const int input_px = arguments.input_px > 0 ? arguments.input_px : find_architecture(design.name).input_px;
  const Cost found = cost(design, input_px);
  const double megabytes = rounded(4e-6 * static_cast<double>(found.folded_parameters), 1);
  const double gigaflops = rounded(1e-9 * static_cast<double>(found.flops), 1);
  if (arguments.json) {
    std::cout << to_text({{"architecture", label},
                          {"parameters", found.parameters},
                          {"exported_parameters", found.folded_parameters},
                          {"f32_mb", megabytes},
                          {"input_px", input_px},
                          {"gflops", gigaflops}})
              << '\n';
    return;
  }
  if (design.name == architectures()[0].name) {
    std::cout << std::format(kRow, "architecture", "parameters", "exported", "f32 MB", "input", "GFLOPs");
  }
  std::cout << std::format(kRow, label, found.parameters, found.folded_parameters, std::format("{:.1f}", megabytes),
                           input_px, std::format("{:.1f}", gigaflops));
}

ExitCode run(const ModelsArguments& arguments) {
  if (arguments.input_px % Architecture::kStride != 0) {
    throw UsageError("--input-size: {} is not a multiple of {}", arguments.input_px, Architecture::kStride);
  }
  for (const Listing& listing : architectures()) {
    Design design = arguments.design;
    design.name = listing.name;
    print(design, listing.name, arguments);
    if (listing.name != "improved-yolov4") continue;
    for (const Attention other : {Attention::kNone, Attention::kSe, Attention::kSk}) {
      design.attention = other;
      print(design, std::format("{}, attention {}", listing.name, attention_names()[static_cast<size_t>(other)]),
            arguments);
    }
  }
  return kDone;
}

}  // namespace

void add_models(CommandLine& line) {
  const auto arguments = std::make_shared<ModelsArguments>();
  line.add("models", "List the architectures, with their parameters, size and FLOPs", [=] { return run(*arguments); })
      .integer("--classes", arguments->design.classes, 1, 10'000, "How many classes the box models tell apart")
      .number("--width", arguments->design.width, 0.01, 4, "Multiplies the layers' channels")
      .integer("--input-size", arguments->input_px, 0, 4096, "The side that FLOPs are counted at; 0 for each one's own")
      .flag("--json", arguments->json, "Print one JSON object for each");
}

}  // namespace hairline
