#include "runtime/model.h"

#include "core/files.h"
#include "core/text.h"
#include "graph/graph.h"

namespace hairline {

std::map<std::string, std::string> ModelInfo::to_metadata() const {
  return {
      {"hairline_format", std::to_string(kFormatVersion)},
      {"task", "dense"},
      {"classes", "crack"},
      {"input_size", "native"},
      {"normalisation", std::format("inside the model: (BGR byte - {}) * {}", graph::kInputZero, graph::kInputScale)},
      {"architecture", architecture},
      {"precision", precision},
      {"cell", std::to_string(cell)},
      {"stride", std::to_string(stride)},
      {"tile_margin", std::to_string(tile_margin)},
      {"threshold", std::format("{}", thresholds.pixel)},
      {"evidence_px", std::format("{}", thresholds.evidence_px)},
      {"max_gap_px", std::format("{}", thresholds.max_gap_px)},
      {"credit", credit}};
}

Model open_model(std::string_view onnx, const std::string& name, Device device) {
  Model model{
      .name = name, .fingerprint = fingerprint(onnx), .info = {}, .engine = open_onnx_runtime(onnx, name, device)};
  auto metadata = model.engine->metadata();
  const auto number = [&](const std::string& key, double lowest, double highest) {
    const auto value = parse_number(metadata[key]);
    if (!value || *value < lowest || *value > highest) {
      throw Error("{} is not a Hairline model: its metadata has no valid '{}'; make one with 'hairline train'", name,
                  key);
    }
    return static_cast<float>(*value);
  };
  if (number("hairline_format", 1, 1e6) > ModelInfo::kFormatVersion) {
    throw Error("{} has model format {}, and this Hairline reads up to {}; upgrade Hairline", name,
                metadata["hairline_format"], ModelInfo::kFormatVersion);
  }
  if (metadata["task"] != "dense") throw Error("{} is a model for the unknown task '{}'", name, metadata["task"]);
  model.info = {.architecture = metadata["architecture"],
                .precision = metadata["precision"],
                .cell = cvRound(number("cell", 1, 16)),
                .stride = cvRound(number("stride", 1, 256)),
                .tile_margin = cvRound(number("tile_margin", 0, 512)),
                .thresholds = {.pixel = number("threshold", 0.01, 0.99),
                               .evidence_px = number("evidence_px", 0, 1e4),
                               .max_gap_px = number("max_gap_px", 0, 1e3)},
                .credit = metadata["credit"]};
  if (device.kind != Device::kCpu && model.info.precision == "int8") {
    throw Error("{} is in INT8 for processors, and a GPU would leave most of it to them; give its f16 file", name);
  }
  return model;
}

}  // namespace hairline
