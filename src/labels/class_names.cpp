#include "labels/class_names.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/settings.h"
#include "core/text.h"
#include "core/text_file.h"

namespace hairline {
namespace {

/// From a list, or from a map whose keys are the classes' numbers.
std::vector<std::string> read_names(const Setting& list) {
  const std::vector<Setting> items = list.is_map() ? list.entries() : list.items();
  std::vector<std::string> names(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    const double number = list.is_map() ? parse_number(items[i].key()).value_or(-1) : static_cast<double>(i);
    const bool listed = number >= 0 && number < static_cast<double>(names.size()) && number == std::floor(number);
    if (!listed || !names[static_cast<size_t>(number)].empty()) items[i].fail("number the classes from 0, with no gap");
    std::string& name = names[static_cast<size_t>(number)] = class_name_of(items[i].text());
    if (name.empty()) items[i].fail("a class has no name");
  }
  return names;
}

std::vector<std::string> read_yaml_names(const fs::path& file) {
  const std::string text = Setting::bytes_of(file);
  // Any other YAML file may lie in the folder, and need not be sound.
  if (lower_case(text).find("names") == std::string::npos && text.find('\0') == std::string::npos) return {};
  const Setting root = Setting::parse(text, file.string());
  if (!root.has("names")) return {};
  if (root.has("kpt_shape")) root["kpt_shape"].fail("labels of key points would be misread as outlines");
  const std::vector<std::string> names = read_names(root["names"]);
  if (root.has("nc") && root["nc"].integer(0, INT_MAX) != std::ssize(names))
    root["nc"].fail(std::format("'names' lists {}; write it like [crack, spall]", names.size()));
  return names;
}

std::vector<std::string> read_lines(const fs::path& file) {
  const std::string text = read_text(file, {1, "a list of classes"});
  std::vector<std::string> names;
  for (Lines lines(text); const auto line = lines.next();) names.push_back(class_name_of(*line));
  return names;
}

bool is_yaml(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

}  // namespace

std::string class_name_of(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, ' ');
  return std::string(trim(name));
}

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
  if (name.empty() || is_background(name)) return;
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
