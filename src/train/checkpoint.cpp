#include "train/checkpoint.h"

#include "core/files.h"
#include "core/text.h"
#include "graph/safetensors.h"
#include "zoo/architectures.h"

namespace hairline {

namespace embedded {
std::string_view default_checkpoint();
}

namespace {

constexpr std::array<std::pair<std::string_view, graph::Weights TrainingState::*>, 4> kStateParts = {
    {{"live/", &TrainingState::live},
     {"first-moment/", &TrainingState::first_moments},
     {"second-moment/", &TrainingState::second_moments},
     {"teacher/", &TrainingState::teacher}}};

}  // namespace

std::string to_bytes(const Checkpoint& checkpoint) {
  graph::TensorFile file{.arrays = checkpoint.weights,
                         .metadata = {{"hairline_format", std::to_string(Checkpoint::kFormatVersion)},
                                      {"architecture", checkpoint.architecture},
                                      {"credit", checkpoint.credit},
                                      {"step", std::to_string(checkpoint.state.step)},
                                      {"metrics", checkpoint.state.metrics}}};
  for (const auto& [prefix, part] : kStateParts) {
    for (const auto& [name, array] : checkpoint.state.*part) file.arrays[std::string(prefix) + name] = array;
  }
  return graph::to_safetensors(file);
}

Checkpoint load_checkpoint(const fs::path& source) {
  auto [arrays, metadata] = graph::from_safetensors(
      source == "default" ? std::string(embedded::default_checkpoint()) : read_file(source), source.string());
  const auto version = parse_number(metadata["hairline_format"]);
  const auto step = parse_number(metadata["step"]);
  if (version > Checkpoint::kFormatVersion) {
    throw Error("{} has checkpoint format {}, and this Hairline reads up to {}; upgrade Hairline", source, *version,
                Checkpoint::kFormatVersion);
  }
  if (!version || !step || *step < 0 || *step > INT_MAX) throw Error("{} is not a Hairline checkpoint", source);
  Checkpoint checkpoint{.architecture = metadata["architecture"],
                        .credit = metadata["credit"],
                        .state = {.step = static_cast<int>(*step), .metrics = metadata["metrics"]}};
  for (auto& [name, array] : arrays) {
    if (name.find('/') == std::string::npos) checkpoint.weights[name] = array;
    for (const auto& [prefix, part] : kStateParts) {
      if (name.starts_with(prefix)) (checkpoint.state.*part)[name.substr(prefix.size())] = array;
    }
  }
  graph::check_weights(find_architecture(checkpoint.architecture).graph, checkpoint.weights);
  return checkpoint;
}

}  // namespace hairline
