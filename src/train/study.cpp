#include "train/study.h"

#include <set>

#include "core/json.h"
#include "report/csv.h"
#include "train/checkpoint.h"
#include "train/train.h"

namespace hairline {
namespace {

constexpr const char* kDivergedFile = "diverged.txt";

void refuse_another_run(const fs::path& run, const BoxRecipe& recipe) {
  const fs::path latest = run / (fs::exists(run / kWeightsFile) ? kWeightsFile : kCheckpointFile);
  if (fs::exists(latest)) require_same_run(run, load_checkpoint(latest).provenance, provenance_of(recipe));
}

}  // namespace

FolderLock lock_study(const StudyOptions& options) {
  return FolderLock(options.output, {}, options.shard.is_set() ? FolderLock::kWithShards : FolderLock::kAlone);
}

bool has_diverged(const fs::path& run) {
  return fs::exists(run / kDivergedFile) && fs::exists(run / kCheckpointFile) && !fs::exists(run / kWeightsFile);
}

void train_all(std::vector<BoxRecipe> recipes, const StudyOptions& options, const Progress& progress) {
  std::set<std::string> names;
  for (size_t i = 0; i < recipes.size(); ++i) {
    BoxRecipe& recipe = recipes[i];
    if (!names.insert(recipe.name).second) throw UsageError("two runs are called '{}'; rename one", recipe.name);
    if (options.epochs > 0) recipe.set_epochs(options.epochs);
    if (options.shard.holds(i)) refuse_another_run(options.output / recipe.name, recipe);
  }
  for (size_t i = 0; i < recipes.size(); ++i) {
    const BoxRecipe& recipe = recipes[i];
    const fs::path run = options.output / recipe.name;
    if (!options.shard.holds(i) || has_diverged(run) || fs::exists(run / kWeightsFile)) continue;
    try {
      train(recipe, {.output = run, .resume = true, .hardware = options.hardware},
            [&](std::string_view activity, size_t done, size_t total) {
              progress(std::format("{} of {}, {}: {}", i + 1, recipes.size(), recipe.name, activity), done, total);
            });
    } catch (const Diverged& error) {
      write_file(run / kDivergedFile, std::format("{}\n", error.what()));
    }
  }
}

std::string add_table(FileSet& files, const fs::path& stem, const Json& rows) {
  const auto plain = [](std::string text) {
    for (size_t i = 0; (i = text.find_first_of("\\|<[*`", i)) != std::string::npos; i += 2) text.insert(i, "\\");
    std::ranges::replace(text, '\n', ' ');
    return text;
  };
  std::string csv = csv_header(rows.at(0));
  std::string heads = "|";
  std::string rule = "|";
  std::string body;
  for (const auto& [key, value] : rows[0].items()) {
    heads += std::format(" {} |", key);
    rule += "---|";
  }
  for (const Json& row : rows) {
    csv += csv_line(row);
    body += "|";
    for (const Json& cell : row)
      body += std::format(" {} |", cell.is_null() ? "" : cell.is_string() ? plain(cell) : to_text(cell));
    body += "\n";
  }
  std::string markdown = std::format("{}\n{}\n{}", heads, rule, body);
  files.add(stem.string() + ".csv", csv);
  files.add(stem.string() + ".md", markdown);
  return markdown;
}

}  // namespace hairline
