// Safetensors files, and the metadata that they share with model files.

#include "runtime/model.h"

#include "fuzz.h"
#include "graph/safetensors.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  const graph::Weights arrays = {{"a.weight", {.shape = {2, 1}, .values = {1, 2}}}};
  const ModelInfo dense{.architecture = "dense", .precision = "f32"};
  const ModelInfo boxes{.head = static_cast<Head>(1), .boxes = {.strides = {8, 16}, .anchors = {{10, 20}, {30, 40}}}};
  std::vector<std::string> all;
  for (const ModelInfo& info : {dense, boxes}) {
    const std::string file = graph::to_safetensors({arrays, info.to_metadata()});
    all.insert(all.end(), {file, file.substr(8, file.size() - 16)});
  }
  return all;
}

void read(std::string_view input) {
  // Few edits would keep the header's length right, so a bare header is given one, and some data.
  const uint64_t size = input.size();
  std::string bytes(input);
  if (input.starts_with("{\""))
    bytes = std::string(reinterpret_cast<const char*>(&size), sizeof size) + bytes + std::string(16, '\0');
  const graph::TensorFile file = graph::from_safetensors(bytes, "a.safetensors");
  for (const auto& [name, array] : file.arrays) {
    uint64_t count = 1;
    for (const int64_t extent : array.shape) {
      require(extent >= 0);
      count *= extent;
    }
    require(count == array.values.size());
  }
  const ModelInfo info = ModelInfo::from_metadata(file.metadata, "a.safetensors");
  require(info.head == Head::kDense || info.boxes.anchors_per_level() > 0);
}

}  // namespace hairline::fuzz
