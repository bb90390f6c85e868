// The YAML files that people edit: rules, sites, cameras, lists of classes and recipes.

#include "camera/camera_table.h"
#include "core/files.h"
#include "fuzz.h"
#include "labels/class_names.h"
#include "survey/site.h"
#include "train/box_recipe.h"
#include "train/recipe.h"
#include "train/recipe_file.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  const Scratch scratch;
  write_calibration(scratch / "a.yml", {.camera = Camera::ideal({640, 480}, 500)});
  std::vector<std::string> all = files_in("data", ".yaml");
  all.insert(all.end(), {read_file(scratch / "a.yml"), "nc: 2\nnames: {0: &a crack, 1: *a}\n",
                         R"(structure: “A”
date: 2026-03-14
temperature: 12C
elements:
  pier: {folder: ., gsd: 1mm, tilt: 30, standard: aci-224r/dry, measure: length, total: 9m, runs: down, cell: 1ft})",
                         R"(threshold: 0.3
validation: .
sources:
  a: {kind: crack-free, path: ., zoom: [1, 2]}
  b: {kind: rendered, backgrounds: a}
stages:
- {steps: 9, crop: 64, mine: yes, mix: {a: 1, b: 2}})",
                         R"(architecture: yolov3
train: .
width: 0.25
anchors: k-means
stages: {epochs: 1, frozen: no}
variants:
  b: {anchors-per-level: 1, anchors: [[1, 2], [3, 4], [5, 6]], input-size: 64})"});
  return all;
}

void read(std::string_view input) {
  const fs::path file = saved("a.yaml", input);
  const auto has = [&](std::string_view key) { return input.find(key) != std::string_view::npos; };
  // Each reader parses the file again, so only those run that could get past their first key.
  if (has("names")) attempt([&] { read_class_list({file}); });
  if (has("camera_matrix")) attempt([&] { read_calibration(file); });
  if (has("exif-model")) attempt([&] { load_camera_table(file); });
  if (has("title")) attempt([&] { require(load_standards(file).at(0).band_of(1) < 1'000'000); });
  if (has("title")) attempt([&] { load_standards(file / "dry"); });
  if (has("sources")) attempt([&] { to_yaml(load_recipe({file, {}})); });
  if (has("architecture")) attempt([&] { to_yaml(load_box_recipe({file, {}}, "")); });
  load_site(file, {}, "eurocode-2/reinforced", {});
}

}  // namespace hairline::fuzz
