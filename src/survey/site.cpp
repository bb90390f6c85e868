#include "survey/site.h"

#include <algorithm>

#include "core/settings.h"
#include "core/unit_system.h"

namespace hairline {
namespace {

fs::path to_path(std::string text) {
  std::ranges::replace(text, '\\', '/');
  return text;
}

fs::path find_folder(const Setting& setting, const std::vector<fs::path>& inputs, const fs::path& beside) {
  std::vector<fs::path> bases = inputs;
  for (const fs::path& input : inputs) bases.push_back(fs::canonical(input).parent_path());
  bases.push_back(beside);
  for (const fs::path& base : bases) {
    if (const fs::path folder = base / to_path(setting.text()); fs::is_directory(folder)) return fs::canonical(folder);
  }
  setting.fail(std::format("there is no folder '{}' in the inputs or beside this file", setting.text()));
}

Counting read_counting(const Setting& entry) {
  Counting counting;
  if (entry.has("measure")) counting.measure = static_cast<Measure>(entry["measure"].choice(kMeasureNames));
  for (const char* key : {"total", "cell"}) {
    if (entry.has(key) && counting.measure == Measure::kEach) entry[key].fail("does not go with 'measure: each'");
  }
  if (entry.has("total"))
    counting.total = entry["total"].as(counting.measure == Measure::kArea ? parse_area_mm2 : parse_length_mm);
  if (entry.has("runs")) {
    if (counting.measure != Measure::kLength) entry["runs"].fail("needs 'measure: length'");
    counting.upright = entry["runs"].choice({"across", "down"}) == 1;
  }
  if (entry.has("cell")) counting.cell_mm = entry["cell"].as(parse_length_mm);
  if (counting.cell_mm < 50) entry["cell"].fail("must be at least 50 mm");
  return counting;
}

Element read_element(const Setting& entry, Element element, const std::vector<fs::path>& inputs,
                     const fs::path& beside) {
  std::vector<std::string> keys = {"folder", "standard", "measure", "total", "runs", "cell"};
  for (const ScaleKey& key : scale_keys()) keys.push_back(key.name);
  entry.allow_only(keys);
  element.name = entry.key();
  element.counting = read_counting(entry);
  element.folder = find_folder(entry["folder"], inputs, beside);
  if (entry.has("standard")) {
    element.standards = entry["standard"].as([&](const std::string& name) {
      const fs::path file = beside / to_path(name);
      return load_standards(fs::is_regular_file(file) || fs::is_regular_file(file.parent_path()) ? file.string()
                                                                                                 : name);
    });
  }
  if (entry.has("gsd") || entry.has("distance") || entry.has("marker") || entry.has("known-length")) {
    element.scale = {.tilt_deg = element.scale.tilt_deg, .camera = element.scale.camera};
  }
  for (const ScaleKey& key : scale_keys()) {
    if (!entry.has(key.name)) continue;
    for (const Setting& value : key.repeatable ? entry[key.name].items() : std::vector{entry[key.name]}) {
      value.as([&](const std::string& text) { key.read(element.scale, text); });
    }
  }
  if (entry.has("camera")) element.calibration = read_calibration(beside / to_path(entry["camera"].text()));
  return element;
}

}  // namespace

const std::vector<CoverKey>& cover_keys() {
  using Text = const std::string&;
  static const std::vector<CoverKey> keys = {
      {"structure", "TEXT", "The structure's name, for the cover", [](Cover& c, Text text) { c.structure = text; }},
      {"date", "DATE", "The day of the inspection, as 2026-03-14 (default: when the photos were taken)",
       [](Cover& c, Text text) { c.date = parse_date(text); }},
      {"inspector", "TEXT", "Who inspected it", [](Cover& c, Text text) { c.inspector = text; }},
      {"temperature", "DEGREES", "The concrete's temperature, as 12C or 54F",
       [](Cover& c, Text text) { c.temperature_c = parse_temperature_c(text); }},
  };
  return keys;
}

size_t Site::element_of(const fs::path& photo) const {
  for (fs::path folder = fs::canonical(fs::absolute(photo).parent_path()); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto found = std::ranges::find(elements, folder, &Element::folder);
    if (found != elements.end()) return found - elements.begin();
  }
  return 0;
}

Site load_site(const fs::path& file, const std::vector<fs::path>& inputs, const std::string& standard,
               const ScaleSettings& scale, const Cover& cover) {
  Element unnamed{.standards = load_standards(standard), .scale = scale};
  if (!scale.camera.empty()) unnamed.calibration = read_calibration(scale.camera);
  Site site{.cover = cover, .elements = {unnamed}};
  if (file.empty()) return site;

  const Setting root = Setting::load(file);
  std::vector<std::string> keys = {"elements"};
  for (const CoverKey& key : cover_keys()) keys.push_back(key.name);
  root.allow_only(keys);
  Cover filed;
  for (const CoverKey& key : cover_keys()) {
    if (root.has(key.name)) root[key.name].as([&](const std::string& text) { key.read(filed, text); });
  }
  for (const auto field : {&Cover::structure, &Cover::date, &Cover::inspector}) {
    if ((cover.*field).empty()) site.cover.*field = filed.*field;
  }
  if (!cover.temperature_c) site.cover.temperature_c = filed.temperature_c;
  if (!root.has("elements")) return site;
  for (const Setting& entry : root["elements"].entries()) {
    Element element = read_element(entry, unnamed, inputs, fs::absolute(file).parent_path());
    if (std::ranges::count(site.elements, element.folder, &Element::folder) > 0)
      entry["folder"].fail("another element has this folder");
    site.elements.push_back(std::move(element));
  }
  return site;
}

}  // namespace hairline
