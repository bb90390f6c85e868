#include "train/box_recipe.h"

#include <yaml-cpp/yaml.h>

#include <locale>

#include "core/text.h"
#include "train/recipe_file.h"
#include "train/transfer.h"

namespace hairline {
namespace {

/// Calls `visit(key, field, limits or names...)` for each key that holds one plain value, for reading and for writing.
void for_each_key(auto& recipe, const auto& visit) {
  visit("width", recipe.design.width, kLeastWidth, kMostWidth);
  visit("attention", recipe.design.attention, attention_names());
  visit("anchors-per-level", recipe.design.anchors_per_level, 1, 12);
  visit("input-size", recipe.boxes.input_px, 64, 4096);
  visit("confidence", recipe.boxes.confidence, 0.001, 0.99);
  visit("nms", recipe.boxes.nms, overlap_names());
  visit("nms-overlap", recipe.boxes.nms_overlap, 0., 1.);
  visit("seed", recipe.seed, 0, INT_MAX);
  visit("credit", recipe.credit);
  visit("box-loss", recipe.loss.box, std::vector<std::string>{"ciou", "eiou", "focal-eiou"});
  visit("focal-gamma", recipe.loss.focal_gamma, 0., 5.);
  visit("label-smoothing", recipe.loss.label_smoothing, 0., 0.5);
  visit("no-object-weight", recipe.loss.no_object_weight, 0.001, 100.);
  visit("iou-objectness", recipe.loss.iou_objectness);
  visit("optimiser", recipe.optimiser.kind, optimiser_names());
  visit("weight-decay", recipe.optimiser.weight_decay, 0., 1.);
  visit("flips", recipe.augment.flips);
  visit("rotation", recipe.augment.rotation, 0., 180.);
  visit("colour", recipe.augment.colour, 0., 2.);
  visit("zoom", recipe.augment.zoom, 0., 3.);
  visit("mosaic", recipe.augment.mosaic, 0., 1.);
  visit("multi-scale", recipe.augment.multi_scale, 0., 0.5);
  visit("validate-every", recipe.validate_every, 1, 100'000);
  visit("patience", recipe.patience, 0, 100'000);
}

void read(const Setting& s, std::string& field) { field = s.text(); }
void read(const Setting& s, bool& field) { field = s.flag(); }
void read(const Setting& s, int& field, int lowest, int highest) { field = s.integer(lowest, highest); }
template <std::floating_point T>
void read(const Setting& s, T& field, double lowest, double highest) {
  field = static_cast<T>(s.number(lowest, highest));
}
template <class Choice>
void read(const Setting& s, Choice& field, const std::vector<std::string>& names) {
  field = static_cast<Choice>(s.choice(names));
}

std::string text_of(const auto& field, const std::vector<std::string>& names) {
  return names[static_cast<size_t>(field)];
}
std::string text_of(const auto& field, double /*lowest*/ = 0, double /*highest*/ = 0) { return exact(field); }

BoxStage read_stage(const Setting& entry) {
  entry.allow_only({"epochs", "batch", "learning-rate", "final-learning-rate", "frozen"});
  BoxStage stage{.epochs = entry["epochs"].integer(1, 100'000), .rates = read_rates(entry, 1e-3)};
  if (entry.has("batch")) stage.batch = entry["batch"].integer(1, 4096);
  if (entry.has("frozen")) stage.frozen = entry["frozen"].flag();
  return stage;
}

void read_anchors(const Setting& entry, BoxRecipe& recipe) {
  recipe.boxes.anchors.clear();
  if (entry.items().size() == 1) {
    recipe.anchors = static_cast<AnchorSource>(entry.items()[0].choice({"k-means", "coco"}));
    return;
  }
  recipe.anchors = AnchorSource::kGiven;
  for (const Setting& pair : entry.items()) {
    const std::vector<Setting> sides = pair.items();
    if (sides.size() != 2) pair.fail("expected k-means, coco or a list of [width, height]");
    recipe.boxes.anchors.emplace_back(sides[0].number(0.5, 1e4), sides[1].number(0.5, 1e4));
  }
}

/// Changes whatever `map` mentions.
void apply(const Setting& map, const RecipeFile& file, BoxRecipe& recipe, std::vector<std::string> other_keys) {
  other_keys.insert(other_keys.end(),
                    {"architecture", "anchors", "train", "validation", "pretrained", "from", "stages"});
  for_each_key(recipe, [&](const char* key, auto&&...) { other_keys.emplace_back(key); });
  map.allow_only(other_keys);
  if (map.has("architecture")) recipe.design.name = map["architecture"].as(find_architecture).name;
  const Listing& listing = find_architecture(recipe.design.name);
  if (recipe.boxes.input_px == 0) recipe.boxes.input_px = listing.input_px;
  for_each_key(recipe, [&](const char* key, auto& field, const auto&... limits) {
    if (map.has(key)) read(map[key], field, limits...);
  });
  if (recipe.boxes.input_px % Architecture::kStride != 0) {
    map["input-size"].fail(std::format("{} is not a multiple of {}", recipe.boxes.input_px, Architecture::kStride));
  }
  if (map.has("anchors")) read_anchors(map["anchors"], recipe);
  if (map.has("train") || recipe.train.empty()) recipe.train = file.read_path(map["train"]);
  if (map.has("validation")) recipe.validation = file.read_path(map["validation"]);
  if (map.has("from")) recipe.from = file.read_start(map["from"]);
  if (map.has("pretrained")) {
    const Setting entry = map["pretrained"];
    const std::string word = lower_case(entry.text());
    if (word == "imagenet" && listing.timm.empty())
      entry.fail(std::format("timm has no backbone for {}", listing.name));
    recipe.pretrained = word == "none"              ? ""
                        : word == "imagenet"        ? listing.timm
                        : is_hub_name(entry.text()) ? entry.text()
                                                    : file.read_path(entry).string();
  }
  if (map.has("stages") || recipe.stages.empty()) {
    recipe.stages.clear();
    for (const Setting& entry : map["stages"].items()) recipe.stages.push_back(read_stage(entry));
    if (recipe.stages.empty() || recipe.stages.size() > 100) map["stages"].fail("give from 1 to 100 stages");
  }
  const Architecture architecture = build(recipe.design);
  if (architecture.head == Head::kDense) map["architecture"].fail("a dense network needs a recipe of its own");
  const size_t needed = architecture.strides.size() * recipe.design.anchors_per_level;
  if (recipe.anchors == AnchorSource::kGiven && recipe.boxes.anchors.size() != needed) {
    map.fail(std::format("{} levels of {} need {} anchors, not {}", architecture.strides.size(),
                         recipe.design.anchors_per_level, needed, recipe.boxes.anchors.size()));
  }
  if (recipe.design.anchors_per_level != 3 && (recipe.anchors == AnchorSource::kCoco || architecture.second_stage)) {
    map.fail("COCO's anchors, and Faster R-CNN's, are three to a level");
  }
}

}  // namespace

void BoxRecipe::set_epochs(int epochs) {
  double total = 0;
  for (const BoxStage& stage : stages) total += stage.epochs;
  double so_far = 0;
  int given = 0;
  for (BoxStage& stage : stages) {
    so_far += stage.epochs;
    stage.epochs = cvRound(so_far * epochs / total) - given;
    given += stage.epochs;
  }
  std::erase_if(stages, [](const BoxStage& stage) { return stage.epochs == 0; });
}

bool is_box_recipe(const RecipeFile& file) {
  const Setting& root = file.root;
  return root.has("architecture") &&
         build({.name = root["architecture"].as(find_architecture).name}).head != Head::kDense;
}

std::vector<BoxRecipe> load_box_recipes(const RecipeFile& file) {
  if (!is_box_recipe(file))
    throw Error("{} is not the recipe of a box model: its 'architecture' must name one", file.path);
  const Setting& root = file.root;
  std::vector<BoxRecipe> recipes = {{.name = file.path.stem(), .boxes = {.input_px = 0}}};
  apply(root, file, recipes[0], {"variants"});
  for (const Setting& variant : root.has("variants") ? root["variants"].entries() : std::vector<Setting>()) {
    const auto plain = [](char c) { return std::isalnum(c, std::locale::classic()) || c == '-' || c == '_'; };
    if (variant.key().empty() || !std::ranges::all_of(variant.key(), plain)) {
      variant.fail("a variant names a folder: use letters, digits, '-' and '_'");
    }
    recipes.push_back(recipes[0]);
    recipes.back().name = variant.key();
    apply(variant, file, recipes.back(), {});
  }
  return recipes;
}

BoxRecipe load_box_recipe(const RecipeFile& file, const std::string& variant) {
  std::vector<std::string> names;
  for (const BoxRecipe& recipe : load_box_recipes(file)) {
    if (variant.empty() || lower_case(recipe.name) == lower_case(variant)) return recipe;
    names.push_back(recipe.name);
  }
  throw UsageError("{} has no variant '{}'; {}", file.path, variant, suggest(variant, names));
}

std::string to_yaml(const BoxRecipe& recipe) {
  YAML::Node root;
  root["architecture"] = recipe.design.name;
  for_each_key(recipe, [&](const char* key, const auto& field, const auto&... limits) {
    root[key] = text_of(field, limits...);
  });
  if (recipe.anchors != AnchorSource::kGiven)
    root["anchors"] = recipe.anchors == AnchorSource::kCoco ? "coco" : "k-means";
  for (const cv::Size2f anchor : recipe.boxes.anchors)
    root["anchors"].push_back(std::vector{exact(anchor.width), exact(anchor.height)});
  root["anchors"].SetStyle(YAML::EmitterStyle::Flow);
  if (!recipe.train.empty()) root["train"] = recipe.train.string();
  if (!recipe.validation.empty()) root["validation"] = recipe.validation.string();
  if (!recipe.pretrained.empty()) root["pretrained"] = recipe.pretrained;
  if (!recipe.from.empty()) root["from"] = recipe.from.string();
  for (const BoxStage& stage : recipe.stages) {
    YAML::Node node;
    node["epochs"] = stage.epochs;
    node["batch"] = stage.batch;
    node["learning-rate"] = exact(stage.rates.highest);
    node["final-learning-rate"] = exact(stage.rates.last);
    node["frozen"] = stage.frozen;
    root["stages"].push_back(node);
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace hairline
