#include "train/export.h"

#include <algorithm>
#include <iostream>

#include "commands/eval.h"
#include "core/files.h"
#include "core/text.h"
#include "media/photo_files.h"
#include "pipeline/models.h"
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

std::vector<fs::path> photos_in(const fs::path& source) {
  std::vector<fs::path> photos;
  if (fs::is_directory(source)) {
    // Masks beside the photos would pass for photos.
    for (const PhotoFile& file : find_photos({fs::is_directory(source / "images") ? source / "images" : source}))
      photos.push_back(file.path);
  } else {
    for (const LabelledPhoto& file : read_labelled_set(source).photos) photos.push_back(file.photo);
  }
  return photos;
}

ExitCode run(const ExportArguments& arguments) {
  if (lower_case(arguments.output.extension().string()) != ".onnx")
    throw UsageError("-o: name a file that ends in .onnx");
  const std::vector<std::string> names = precision_names();
  const auto precision = static_cast<Precision>(std::ranges::find(names, arguments.precision) - names.begin());
  const fs::path& source = arguments.calibration.empty() ? arguments.data : arguments.calibration;
  if (precision == Precision::kInt8 && source.empty()) {
    throw UsageError("INT8 takes its ranges from photos; give --calibration or --data");
  }
  const Checkpoint checkpoint = load_checkpoint(arguments.weights);
  const LabelledSet set = arguments.data.empty() ? LabelledSet() : read_labelled_set(arguments.data);
  write_file(arguments.output,
             export_model(checkpoint, precision,
                          precision == Precision::kInt8 ? calibration_inputs(checkpoint.info, photos_in(source))
                                                        : std::vector<cv::Mat3b>()));
  if (!set.photos.empty()) {
    print_scores(arguments.data,
                 score_labelled(load_model(arguments.output), set, kDefaultTolerancePx, terminal_progress()));
  }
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
      .option("--data", arguments->data, "A labelled set to score the result on")
      .option("--calibration", arguments->calibration,
              "Photos that INT8 takes its ranges from (default: those of --data)")
      .threads();
}

}  // namespace hairline
