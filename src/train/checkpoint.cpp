#include "train/checkpoint.h"

#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "graph/safetensors.h"

namespace hairline {

namespace embedded {
std::string_view default_checkpoint();
}

namespace {

constexpr std::array<std::pair<std::string_view, graph::Weights TrainingState::*>, 5> kStateParts = {
    {{"live/", &TrainingState::live},
     {"first-moment/", &TrainingState::first_moments},
     {"second-moment/", &TrainingState::second_moments},
     {"teacher/", &TrainingState::teacher},
     {"best/", &TrainingState::best}}};

constexpr std::array<std::pair<const char*, std::string Provenance::*>, 3> kProvenanceKeys = {
    {{"recipe", &Provenance::recipe}, {"data", &Provenance::data}, {"start", &Provenance::start}}};

bool all_finite(const graph::Weights& weights) {
  return std::ranges::all_of(weights, [](const auto& entry) {
    return std::ranges::all_of(entry.second.values, [](float value) { return std::isfinite(value); });
  });
}

void check_arrays(const Checkpoint& checkpoint) {
  const Architecture architecture = build(checkpoint.design);
  const TrainingState& state = checkpoint.state;
  for (const graph::Weights* weights : {&checkpoint.weights, &state.live, &state.teacher, &state.best}) {
    if (weights->empty() && weights != &checkpoint.weights) continue;
    graph::check_weights(architecture.graph, *weights);
    if (architecture.second_stage) graph::check_weights(*architecture.second_stage, *weights);
  }
  for (const graph::Weights* moments : {&state.first_moments, &state.second_moments}) {
    for (const auto& [name, array] : *moments) {
      const auto weight = checkpoint.weights.find(name);
      if (weight == checkpoint.weights.end() || weight->second.shape != array.shape)
        throw Error("the optimiser's '{}' fits no weight", name);
    }
  }
  if (!is_finite(checkpoint)) throw Error("some of its numbers are not finite");
}

}  // namespace

bool is_finite(const Checkpoint& checkpoint) {
  return all_finite(checkpoint.weights) &&
         std::ranges::all_of(kStateParts, [&](const auto& part) { return all_finite(checkpoint.state.*part.second); });
}

ModelInfo dense_info(const std::string& architecture, const Thresholds& thresholds, const std::string& credit) {
  return {.architecture = architecture,
          .cell = Architecture::kCell,
          .stride = Architecture::kStride,
          .tile_margin = Architecture::kTileMargin,
          .thresholds = thresholds,
          .credit = credit};
}

ModelMetadata describe(const Design& design, const ModelInfo& info) {
  ModelMetadata metadata = info.to_metadata();
  metadata["width"] = std::format("{}", design.width);
  if (info.head != Head::kDense) metadata["attention"] = attention_names()[static_cast<size_t>(design.attention)];
  return metadata;
}

Design design_of(ModelMetadata metadata, const std::string& origin) {
  const ModelInfo info = ModelInfo::from_metadata(metadata, origin);
  if (info.head == Head::kDense) metadata.insert({{"width", "1"}, {"attention", "none"}});  // Where it is silent.
  const std::vector<std::string> kinds = attention_names();
  const auto attention = std::ranges::find(kinds, metadata["attention"]);
  const auto width = parse_number(metadata["width"]);
  if (attention == kinds.end() || !width || *width <= 0 || *width > 4)
    throw Error("{} does not record its width and attention", origin);
  if (info.head == Head::kDense) return {.name = info.architecture, .width = *width};
  return {.name = info.architecture,
          .classes = static_cast<int>(info.classes.size()),
          .width = *width,
          .attention = static_cast<Attention>(attention - kinds.begin()),
          .anchors_per_level = info.boxes.anchors_per_level()};
}

std::string to_bytes(const Checkpoint& checkpoint) {
  graph::TensorFile file{.arrays = checkpoint.weights,
                         .metadata = {{"hairline_format", std::to_string(Checkpoint::kFormatVersion)},
                                      {"step", std::to_string(checkpoint.state.step)},
                                      {"metrics", checkpoint.state.metrics}}};
  file.metadata.merge(describe(checkpoint.design, checkpoint.info));
  for (const auto& [key, part] : kProvenanceKeys) file.metadata[key] = checkpoint.provenance.*part;
  for (const auto& [prefix, part] : kStateParts) {
    for (const auto& [name, array] : checkpoint.state.*part) file.arrays[std::string(prefix) + name] = array;
  }
  return graph::to_safetensors(file);
}

std::string checkpoint_bytes(const fs::path& source) {
  if (source == "default") return std::string(embedded::default_checkpoint());
  if (!fs::is_directory(source)) return read_file(source);
  if (fs::exists(source / kWeightsFile)) return read_file(source / kWeightsFile);
  if (!fs::exists(source / kCheckpointFile)) throw Error("{} holds no training run", source);
  throw Error("the run in {} has not finished; resume it, or give its {}", source, kCheckpointFile);
}

Checkpoint load_checkpoint(const fs::path& source) {
  auto [arrays, metadata] = graph::from_safetensors(checkpoint_bytes(source), source.string());
  const auto version = parse_number(metadata["hairline_format"]);
  const auto step = parse_number(metadata["step"]);
  if (version > Checkpoint::kFormatVersion) {
    throw Error("{} has checkpoint format {}, and this Hairline reads up to {}; upgrade Hairline", source, *version,
                Checkpoint::kFormatVersion);
  }
  if (!version || !step || *step < 0 || *step > INT_MAX) throw Error("{} is not a Hairline checkpoint", source);
  metadata.erase("hairline_format");                          // A model's format has its own numbers.
  metadata.merge(dense_info("dense", {}, "").to_metadata());  // For whatever the file leaves unsaid.
  Checkpoint checkpoint{.design = design_of(metadata, source.string()),
                        .info = ModelInfo::from_metadata(metadata, source.string()),
                        .state = {.step = static_cast<int>(*step), .metrics = metadata["metrics"]}};
  for (const auto& [key, part] : kProvenanceKeys) checkpoint.provenance.*part = metadata[key];
  for (auto& [name, array] : arrays) {
    graph::Weights* part = name.find('/') == std::string::npos ? &checkpoint.weights : nullptr;
    for (const auto& [prefix, member] : kStateParts)
      part = name.starts_with(prefix) ? &(checkpoint.state.*member) : part;
    if (part != nullptr) (*part)[name.substr(name.find('/') + 1)] = std::move(array);
  }
  try {
    check_arrays(checkpoint);
  } catch (const Error& error) {
    throw Error("{} cannot be used: {}", source, error.what());
  }
  return checkpoint;
}

}  // namespace hairline
