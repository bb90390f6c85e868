#include "labels/class_names.h"

#include <algorithm>

#include "core/files.h"
#include "core/settings.h"
#include "core/text.h"

namespace hairline {
namespace {

std::vector<std::string> read_yaml_names(const fs::path& file) {
  const std::string text = read_file(file);
  if (lower_case(text).find("names") == std::string::npos && text.find('\0') == std::string::npos) return {};
  const Setting root = Setting::parse(text, file.string());
  if (!root.has("names")) return {};
  std::vector<std::string> names;
  try {
    for (const Setting& item : root["names"].items()) names.push_back(item.text());
  } catch (const Error&) {  // Not a list, so a map from numbers.
    const std::vector<Setting> entries = root["names"].entries();
    names.assign(entries.size(), "");
    for (const Setting& entry : entries) {
      const double number = parse_number(entry.key()).value_or(-1);
      if (number < 0 || number >= static_cast<double>(names.size()))
        entry.fail("number the classes from 0, with no gap");
      names[static_cast<size_t>(number)] = entry.text();
    }
  }
  return names;
}

std::vector<std::string> read_lines(const fs::path& file) {
  const std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) throw Error("{}: not plain text; save it as UTF-8", file);
  std::vector<std::string> names;
  for (const std::string_view line : split(text, "\r\n")) {
    if (!trim(line).empty()) names.emplace_back(trim(line));
  }
  return names;
}

bool is_yaml(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

}  // namespace

bool is_background(std::string_view name) {
  const auto words = split(name, "_");
  return words.size() == 1 && (lower_case(words[0]) == "background" || name == "__ignore__");
}

bool is_class_list(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  return name == "classes.txt" || name == "class_names.txt" || name.ends_with(".names") || name == "_darknet.labels" ||
         is_yaml(file);
}

std::vector<std::string> read_class_list(const std::vector<fs::path>& files_of_folder) {
  for (const bool yaml : {true, false}) {
    for (const fs::path& file : files_of_folder) {
      if (is_yaml(file) != yaml) continue;
      if (auto names = yaml ? read_yaml_names(file) : read_lines(file); !names.empty()) return names;
    }
  }
  return {};
}

void ClassNames::add(const std::string& name, bool listed) {
  Known& known = known_.try_emplace(lower_case(name), name, SIZE_MAX).first->second;
  known.name = std::max(known.name, name);  // Small letters sort last, so "crack" wins over "Crack".
  if (listed && known.rank == SIZE_MAX) known.rank = listed_++;
}

std::vector<std::string> ClassNames::settle() {
  std::vector<std::string> names(known_.size());
  for (auto& [key, known] : known_) {
    if (known.rank == SIZE_MAX) known.rank = listed_++;
    names[known.rank] = known.name;
  }
  return names;
}

int ClassNames::label(const std::string& name) const { return static_cast<int>(known_.at(lower_case(name)).rank); }

}  // namespace hairline
