#include "train/recipe.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <numeric>

#include "core/text.h"
#include "train/recipe_file.h"
#include "zoo/architectures.h"

namespace hairline {
namespace {

std::vector<std::string> kind_names() { return {"labelled", "crack-free", "cracked", "rendered"}; }

size_t find_source(const Setting& where, const std::string& name, const std::vector<Source>& sources) {
  std::vector<std::string> names;
  for (const Source& source : sources) {
    if (lower_case(source.name) == lower_case(name)) return names.size();
    names.push_back(source.name);
  }
  where.fail(std::format("no source above is called '{}'; {}", name, suggest(name, names)));
}

Source read_source(const Setting& entry, const std::vector<Source>& earlier, const RecipeFile& file) {
  entry.allow_only({"kind", "path", "zoom", "backgrounds", "surroundings", "cuttings"});
  Source source{.name = entry.key(), .kind = static_cast<SourceKind>(entry["kind"].choice(kind_names()))};
  if (source.kind != SourceKind::kRendered) {
    entry.allow_only({"kind", "path", "zoom"});
    source.path = file.read_path(entry["path"]);
  } else {
    entry.allow_only({"kind", "zoom", "backgrounds", "surroundings", "cuttings"});
  }
  if (entry.has("zoom")) {
    const std::vector<Setting> ends = entry["zoom"].items();
    if (ends.size() != 2) entry["zoom"].fail("expected [lowest, highest]");
    source.zoom_low = static_cast<float>(ends[0].number(0.1, 8));
    source.zoom_high = static_cast<float>(ends[1].number(ends[0].number(0.1, 8), 8));
  }
  const auto references = [&](const std::string& key, SourceKind needed) {
    std::vector<size_t> found;
    for (const Setting& item : entry.has(key) ? entry[key].items() : std::vector<Setting>()) {
      found.push_back(find_source(item, item.text(), earlier));
      if (earlier[found.back()].kind != needed) {
        item.fail(std::format("'{}' must be a {} source", item.text(), kind_names()[static_cast<size_t>(needed)]));
      }
    }
    return found;
  };
  source.backgrounds = references("backgrounds", SourceKind::kCrackFree);
  source.surroundings = references("surroundings", SourceKind::kCrackFree);
  source.cuttings = references("cuttings", SourceKind::kLabelled);
  return source;
}

Stage read_stage(const Setting& entry, const Recipe& recipe) {
  entry.allow_only({"steps", "batch", "crop", "learning-rate", "final-learning-rate", "mine", "mix"});
  Stage stage{.steps = entry["steps"].integer(1, 10'000'000)};
  if (entry.has("batch")) stage.batch = entry["batch"].integer(1, 4096);
  if (entry.has("crop")) stage.crop = entry["crop"].integer(64, 2048);
  if (stage.crop % Architecture::kStride != 0) {
    entry["crop"].fail(std::format("{} is not a multiple of {}", stage.crop, Architecture::kStride));
  }
  stage.rates = read_rates(entry, 4e-3);
  if (entry.has("mine")) stage.mine = entry["mine"].flag();
  stage.mix.resize(recipe.sources.size());
  for (const Setting& share : entry["mix"].entries()) {
    stage.mix[find_source(share, share.key(), recipe.sources)] = share.number(0, 1e6);
  }
  if (std::ranges::max(stage.mix) == 0) entry["mix"].fail("give at least one source a share above 0");
  return stage;
}

YAML::Node to_node(const Source& source, const Recipe& recipe) {
  YAML::Node node;
  node["kind"] = kind_names()[static_cast<size_t>(source.kind)];
  if (!source.path.empty()) node["path"] = source.path.string();
  node["zoom"] = std::vector{exact(source.zoom_low), exact(source.zoom_high)};
  for (const size_t i : source.backgrounds) node["backgrounds"].push_back(recipe.sources[i].name);
  for (const size_t i : source.surroundings) node["surroundings"].push_back(recipe.sources[i].name);
  for (const size_t i : source.cuttings) node["cuttings"].push_back(recipe.sources[i].name);
  return node;
}

YAML::Node to_node(const Stage& stage, const Recipe& recipe) {
  YAML::Node node;
  node["steps"] = stage.steps;
  node["batch"] = stage.batch;
  node["crop"] = stage.crop;
  node["learning-rate"] = exact(stage.rates.highest);
  node["final-learning-rate"] = exact(stage.rates.last);
  node["mine"] = stage.mine;
  for (size_t i = 0; i < stage.mix.size(); ++i) node["mix"][recipe.sources[i].name] = exact(stage.mix[i]);
  return node;
}

}  // namespace

int Recipe::total_steps() const {
  return std::transform_reduce(stages.begin(), stages.end(), 0, std::plus(), std::mem_fn(&Stage::steps));
}

Recipe load_recipe(const RecipeFile& file) {
  const Setting& root = file.root;
  root.allow_only({"architecture", "width", "from", "seed", "weight-decay", "threshold", "evidence-px", "max-gap-px",
                   "credit", "validation", "sources", "stages"});
  Recipe recipe;
  if (root.has("architecture")) recipe.architecture = root["architecture"].as(find_architecture).name;
  if (root.has("width")) recipe.width = root["width"].number(kLeastWidth, kMostWidth);
  if (root.has("from")) recipe.from = file.read_start(root["from"]);
  if (root.has("seed")) recipe.seed = root["seed"].integer(0, INT_MAX);
  if (root.has("weight-decay")) recipe.weight_decay = root["weight-decay"].number(0, 1);
  Thresholds& thresholds = recipe.thresholds;
  if (root.has("threshold")) thresholds.pixel = static_cast<float>(root["threshold"].number(0.02, 0.98));
  if (root.has("evidence-px")) thresholds.evidence_px = static_cast<float>(root["evidence-px"].number(0, 1e4));
  if (root.has("max-gap-px")) thresholds.max_gap_px = static_cast<float>(root["max-gap-px"].number(0, 1e3));
  if (root.has("credit")) recipe.credit = root["credit"].text();
  for (const Setting& entry : root["sources"].entries())
    recipe.sources.push_back(read_source(entry, recipe.sources, file));
  if (recipe.sources.empty()) root["sources"].fail("give at least one source");
  for (const Setting& entry : root["stages"].items()) recipe.stages.push_back(read_stage(entry, recipe));
  if (recipe.stages.empty() || recipe.stages.size() > 100) root["stages"].fail("give from 1 to 100 stages");
  if (root.has("validation")) recipe.validation = file.read_path(root["validation"]);
  return recipe;
}

std::string to_yaml(const Recipe& recipe) {
  YAML::Node root;
  root["architecture"] = recipe.architecture;
  root["width"] = exact(recipe.width);
  if (!recipe.from.empty()) root["from"] = recipe.from.string();
  root["seed"] = recipe.seed;
  root["weight-decay"] = exact(recipe.weight_decay);
  root["threshold"] = exact(recipe.thresholds.pixel);
  root["evidence-px"] = exact(recipe.thresholds.evidence_px);
  root["max-gap-px"] = exact(recipe.thresholds.max_gap_px);
  root["credit"] = recipe.credit;
  if (!recipe.validation.empty()) root["validation"] = recipe.validation.string();
  for (const Source& source : recipe.sources) root["sources"][source.name] = to_node(source, recipe);
  for (const Stage& stage : recipe.stages) root["stages"].push_back(to_node(stage, recipe));
  return YAML::Dump(root) + "\n";
}

}  // namespace hairline
