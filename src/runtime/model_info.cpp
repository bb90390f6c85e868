#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "graph/graph.h"
#include "runtime/model.h"

namespace hairline {

ModelMetadata ModelInfo::to_metadata() const {
  ModelMetadata metadata = {
      {"hairline_format", std::to_string(kFormatVersion)},
      {"task", head_names()[static_cast<size_t>(head)]},
      {"classes", join(classes, "\n")},
      {"normalisation", std::format("inside the model: (BGR byte - {}) * {}", graph::kInputZero, graph::kInputScale)},
      {"architecture", architecture},
      {"precision", precision},
      {"stride", std::to_string(stride)},
      {"credit", credit}};
  if (head == Head::kDense) {
    metadata.insert({{"input_size", "native"},
                     {"cell", std::to_string(cell)},
                     {"tile_margin", std::to_string(tile_margin)},
                     {"threshold", std::format("{}", thresholds.pixel)},
                     {"evidence_px", std::format("{}", thresholds.evidence_px)},
                     {"max_gap_px", std::format("{}", thresholds.max_gap_px)}});
    return metadata;
  }
  metadata.insert({{"input_size", std::to_string(boxes.input_px)},
                   {"photo_size", std::to_string(boxes.photo_px)},
                   {"confidence", std::format("{}", boxes.confidence)},
                   {"nms", overlap_names()[static_cast<size_t>(boxes.nms)]},
                   {"nms_overlap", std::format("{}", boxes.nms_overlap)}});
  for (const int level : boxes.strides) metadata["levels"] += std::format("{} ", level);
  for (const cv::Size2f anchor : boxes.anchors)
    metadata["anchors"] += std::format("{}x{} ", anchor.width, anchor.height);
  return metadata;
}

ModelInfo ModelInfo::from_metadata(ModelMetadata metadata, const std::string& origin) {
  const auto invalid = [&](const std::string& key) {
    return Error("{} is not a Hairline model: its metadata has no valid '{}'; make one with 'hairline train'", origin,
                 key);
  };
  const auto numbers = [&](const std::string& key, double lowest, double highest) {
    std::vector<float> values;
    for (const std::string_view word : split(metadata[key], " x")) {
      const auto value = parse_number(word);
      if (!value || *value < lowest || *value > highest) throw invalid(key);
      values.push_back(static_cast<float>(*value));
    }
    if (values.empty()) throw invalid(key);
    return values;
  };
  const auto number = [&](const std::string& key, double lowest, double highest) {
    return numbers(key, lowest, highest)[0];
  };
  const auto choice = [&](const std::string& key, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, metadata[key]);
    if (found == names.end()) throw invalid(key);
    return found - names.begin();
  };
  if (number("hairline_format", 1, 1e6) > kFormatVersion) {
    throw Error("{} has model format {}, and this Hairline reads up to {}; upgrade Hairline", origin,
                metadata["hairline_format"], kFormatVersion);
  }
  const auto classes = split(metadata["classes"], "\n");
  if (classes.empty()) throw invalid("classes");
  ModelInfo info{.architecture = metadata["architecture"],
                 .precision = metadata["precision"],
                 .head = static_cast<Head>(choice("task", head_names())),
                 .classes = std::vector<std::string>(classes.begin(), classes.end()),
                 .stride = cvRound(number("stride", 1, 256)),
                 .credit = metadata["credit"]};
  if (info.head == Head::kDense) {
    info.cell = cvRound(number("cell", 1, 16));
    info.tile_margin = cvRound(number("tile_margin", 0, 512));
    info.thresholds = {.pixel = number("threshold", 0.01, 0.99),
                       .evidence_px = number("evidence_px", 0, 1e4),
                       .max_gap_px = number("max_gap_px", 0, 1e3)};
    return info;
  }
  info.boxes = {.input_px = cvRound(number("input_size", 32, 4096)),
                .photo_px = cvRound(number("photo_size", 16, 1e6)),
                .confidence = number("confidence", 0, 1),
                .nms = static_cast<Overlap>(choice("nms", overlap_names())),
                .nms_overlap = number("nms_overlap", 0, 1)};
  for (const float level : numbers("levels", 1, 256)) info.boxes.strides.push_back(cvRound(level));
  const std::vector<float> sides = numbers("anchors", 1e-3, 1e5);
  if (sides.size() % (2 * info.boxes.strides.size()) != 0) throw invalid("anchors");
  for (size_t i = 0; i < sides.size(); i += 2) info.boxes.anchors.emplace_back(sides[i], sides[i + 1]);
  return info;
}

}  // namespace hairline
