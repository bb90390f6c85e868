#include "graph/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/files.h"

namespace hairline::graph {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

namespace {

/// In the metadata of the files that we write: damage among the numbers would otherwise pass for weights.
constexpr const char* kChecksum = "arrays_xxh128";

}  // namespace

std::string to_safetensors(const TensorFile& file) {
  nlohmann::json header = {{"__metadata__", file.metadata}};
  std::string data;
  for (const auto& [name, array] : file.arrays) {
    const size_t begin = data.size();
    data.append(reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {begin, data.size()}}};
  }
  header["__metadata__"][kChecksum] = fingerprint(data);
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t size = text.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + text + data;
}

TensorFile from_safetensors(std::string_view bytes, const std::string& origin) {
  const auto damaged = [&] { return Error("{} is damaged or not a safetensors file", origin); };
  uint64_t size = 0;
  if (bytes.size() < sizeof size) throw damaged();
  std::memcpy(&size, bytes.data(), sizeof size);
  bytes.remove_prefix(sizeof size);
  if (size > bytes.size()) throw damaged();
  const std::string_view data = bytes.substr(size);

  TensorFile file;
  size_t claimed = 0;  // Arrays that shared their bytes could ask for any amount of memory.
  try {
    const auto header = nlohmann::json::parse(bytes.substr(0, size));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        entry.get_to(file.metadata);
        continue;
      }
      if (name.ends_with(".num_batches_tracked")) continue;  // PyTorch's counter beside each batch norm.
      if (entry.at("dtype") != "F32") throw Error("{}: '{}' is not 32-bit floats", origin, name);
      for (const char* key : {"shape", "data_offsets"}) {
        if (!std::ranges::all_of(entry.at(key), &nlohmann::json::is_number_unsigned)) throw damaged();
      }
      Array& array = file.arrays[name];
      entry.at("shape").get_to(array.shape);
      const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
      double expected = sizeof(float);
      for (const int64_t extent : array.shape) expected *= static_cast<double>(extent);
      if (begin > end || end > data.size() || expected != static_cast<double>(end - begin)) throw damaged();
      claimed += end - begin;
      if (claimed > data.size()) throw damaged();
      array.values.resize((end - begin) / sizeof(float));
      data.copy(reinterpret_cast<char*>(array.values.data()), end - begin, begin);
    }
  } catch (const nlohmann::json::exception&) {
    throw damaged();
  }
  if (const auto sum = file.metadata.extract(kChecksum); sum && sum.mapped() != fingerprint(data)) throw damaged();
  return file;
}

}  // namespace hairline::graph
