#include "train/export.h"

#include <algorithm>
#include <iostream>

#include "commands/eval.h"
#include "core/files.h"
#include "core/text.h"
#include "pipeline/models.h"
#include "train/examples.h"
#include "train/run_folder.h"
#include "training/commands.h"

namespace hairline {
namespace {

struct ExportArguments {
  fs::path weights;
  fs::path output;
  std::string precision = "f32";
  fs::path data;
  fs::path calibration;
};

std::vector<LabelledPhoto> photos_in(const fs::path& source) {
  if (!fs::is_directory(source)) return read_labelled_set(source).photos;
  // Masks beside the photos would pass for photos.
  return list_examples(SourceKind::kCrackFree, fs::is_directory(source / "images") ? source / "images" : source).photos;
}

void refuse_to_overwrite(const ExportArguments& arguments) {
  const fs::path& output = arguments.output;
  if (lower_case(output.extension().string()) != ".onnx") throw UsageError("-o: name a file that ends in .onnx");
  std::error_code missing;
  if (fs::equivalent(output, arguments.weights, missing)) throw UsageError("-o: {} is the input", output);
  const fs::path folder = output.parent_path();
  if (is_run_folder(folder) &&
      (output == model_file(folder, Precision::kF32) || output == model_file(folder, Precision::kInt8))) {
    throw Error("{} belongs to the training run in its folder; choose another name", output);
  }
}

ExitCode run(const ExportArguments& arguments) {
  refuse_to_overwrite(arguments);
  const std::vector<std::string> names = precision_names();
  const auto precision = static_cast<Precision>(std::ranges::find(names, arguments.precision) - names.begin());
  if (precision == Precision::kInt8 && arguments.calibration.empty() && arguments.data.empty()) {
    throw UsageError("INT8 takes its ranges from photos; give --calibration or --data");
  }
  const Checkpoint checkpoint = load_checkpoint(arguments.weights);
  const LabelledSet set = arguments.data.empty() ? LabelledSet() : read_labelled_set(arguments.data);
  std::vector<cv::Mat3b> calibration;
  if (precision == Precision::kInt8)
    calibration = calibration_inputs(checkpoint.info,
                                     arguments.calibration.empty() ? set.photos : photos_in(arguments.calibration));
  const std::string onnx = export_model(checkpoint, precision, calibration);
  const auto score = [&](const std::string& bytes, const std::string& name) {
    const Model model = with_tracer(open_model(bytes, arguments.output));
    print_scores(std::format("{} in {}", arguments.data.string(), name),
                 score_labelled(model, set, kDefaultTolerancePx, terminal_progress()));
  };
  if (!set.photos.empty()) score(onnx, arguments.precision);
  if (!set.photos.empty() && precision != Precision::kF32) score(export_model(checkpoint, Precision::kF32), "f32");
  write_file(arguments.output, onnx);
  std::cout << std::format("Model: {}\n", arguments.output.string());
  return kDone;
}

}  // namespace

void add_export(CommandLine& line) {
  const auto arguments = std::make_shared<ExportArguments>();
  line.add(kExport.name, kExport.description, [=] { return run(*arguments); })
      .option("weights", arguments->weights, "A run's folder, a .safetensors file, or 'default'")
      .required()
      .output(arguments->output, "The .onnx file")
      .option("--precision", arguments->precision, "int8 is for processors, and f16 for GPUs")
      .one_of(precision_names())
      .option("--data", arguments->data, "A labelled set to score the result on, beside the f32 model")
      .option("--calibration", arguments->calibration,
              "Photos that INT8 takes its ranges from (default: those of --data)")
      .threads();
}

}  // namespace hairline
