#include "train/export.h"

#include <opencv2/core.hpp>

#include "core/files.h"
#include "detect/box_detector.h"
#include "graph/fold.h"
#include "graph/onnx_writer.h"
#include "media/photo.h"
#include "train/calibration.h"

namespace hairline {

std::string export_model(const Checkpoint& checkpoint, Precision precision, const std::vector<cv::Mat3b>& calibration) {
  if (checkpoint.info.head == Head::kList) {
    throw Error("{} does not export; give its weights.safetensors to eval or compare", checkpoint.design.name);
  }
  const graph::Network network = graph::fold({build(checkpoint.design).graph, checkpoint.weights});
  ModelInfo info = checkpoint.info;
  info.precision = precision_names()[static_cast<size_t>(precision)];
  if (precision == Precision::kF16) return graph::write_half_onnx(network, describe(checkpoint.design, info));
  std::vector<graph::Range> ranges;
  if (precision == Precision::kInt8) {
    ranges = measure_ranges(network, calibration);
    // A box's sides are exponentials of its logits, and need finer steps than a byte has.
    for (const graph::Value output : network.graph.outputs())
      ranges[output] = info.head == Head::kDense ? graph::kByteLogits : graph::Range();
  }
  return graph::write_onnx(network, describe(checkpoint.design, info), ranges);
}

std::vector<cv::Mat3b> calibration_inputs(const ModelInfo& info, const std::vector<LabelledPhoto>& photos) {
  constexpr size_t kMost = 128;
  constexpr int kDenseSide = 512;
  std::vector<cv::Mat3b> inputs;
  const size_t count = std::min(photos.size(), kMost);
  for (size_t i = 0; i < count; ++i) {
    const cv::Mat3b photo = read_photo(photos[i * photos.size() / count].photo);
    const int side = info.head == Head::kDense ? kDenseSide : info.boxes.photo_px;
    const cv::Size size(std::min(side, photo.cols), std::min(side, photo.rows));
    const cv::Mat3b middle = photo({cv::Point(photo.size() - size) / 2, size});
    inputs.push_back(
        pad_to_stride(info.head == Head::kDense ? middle : fit_longer_side(middle, info.boxes.input_px), info.stride));
  }
  return inputs;
}

fs::path model_file(const fs::path& run, Precision precision) {
  return run / std::format("model.{}.onnx", precision_names()[static_cast<size_t>(precision)]);
}

std::pair<std::string, std::string> write_models(const Checkpoint& result, const std::vector<cv::Mat3b>& calibration,
                                                 const fs::path& folder) {
  const bool finished = fs::exists(folder / kWeightsFile);
  const fs::path f32 = model_file(folder, Precision::kF32);
  const fs::path int8 = model_file(folder, Precision::kInt8);
  if (!finished || !fs::exists(int8)) write_file(int8, export_model(result, Precision::kInt8, calibration));
  if (!finished || !fs::exists(f32)) write_file(f32, export_model(result, Precision::kF32));
  if (!finished) write_file(folder / kWeightsFile, to_bytes(result));
  return {read_file(f32), read_file(int8)};
}

}  // namespace hairline
