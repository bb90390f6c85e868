#include "survey/site.h"

#include <algorithm>

#include "core/settings.h"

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

Element read_element(const Setting& entry, Element element, const std::vector<fs::path>& inputs,
                     const fs::path& beside) {
  std::vector<std::string> keys = {"folder", "standard"};
  for (const ScaleKey& key : scale_keys()) keys.push_back(key.name);
  entry.allow_only(keys);
  element.name = entry.key();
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

size_t Site::element_of(const fs::path& photo) const {
  for (fs::path folder = fs::canonical(fs::absolute(photo).parent_path()); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto found = std::ranges::find(elements, folder, &Element::folder);
    if (found != elements.end()) return found - elements.begin();
  }
  return 0;
}

Site load_site(const fs::path& file, const std::vector<fs::path>& inputs, const std::string& standard,
               const ScaleSettings& scale) {
  Element unnamed{.standards = load_standards(standard), .scale = scale};
  if (!scale.camera.empty()) unnamed.calibration = read_calibration(scale.camera);
  Site site{.elements = {unnamed}};
  if (file.empty()) return site;

  const Setting root = Setting::load(file);
  root.allow_only({"structure", "elements"});
  if (root.has("structure")) site.structure = root["structure"].text();
  for (const Setting& entry : root["elements"].entries()) {
    Element element = read_element(entry, unnamed, inputs, fs::absolute(file).parent_path());
    if (std::ranges::count(site.elements, element.folder, &Element::folder) > 0)
      entry["folder"].fail("another element has this folder");
    site.elements.push_back(std::move(element));
  }
  return site;
}

}  // namespace hairline
