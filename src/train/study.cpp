#include "train/study.h"

#include <set>

#include "core/files.h"
#include "core/json.h"
#include "report/csv.h"
#include "train/learner.h"
#include "train/run_folder.h"
#include "train/train.h"

namespace hairline {

bool has_diverged(const fs::path& run) { return fs::exists(run / "diverged.txt"); }

void train_all(std::vector<BoxRecipe> recipes, const StudyOptions& options, const Progress& progress) {
  std::set<std::string> names;
  for (const BoxRecipe& recipe : recipes) {
    if (!names.insert(recipe.name).second) throw UsageError("two runs are called '{}'; rename one", recipe.name);
  }
  for (size_t i = 0; i < recipes.size(); ++i) {
    if (!options.shard.holds(i)) continue;
    BoxRecipe& recipe = recipes[i];
    if (options.epochs > 0) recipe.set_epochs(options.epochs);
    const fs::path run = options.output / recipe.name;
    if (has_diverged(run) || fs::exists(run / "weights.safetensors")) {
      const RunFolder same_settings(run, to_yaml(recipe), true);
      continue;
    }
    try {
      train(recipe, {.output = run, .resume = true, .hardware = options.hardware},
            [&](std::string_view activity, size_t done, size_t total) {
              progress(std::format("{} of {}, {}: {}", i + 1, recipes.size(), recipe.name, activity), done, total);
            });
    } catch (const Diverged& error) {
      write_file(run / "diverged.txt", std::format("{}\n", error.what()));
    }
  }
}

std::string write_table(const fs::path& stem, const Json& rows) {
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
  write_file(stem.string() + ".csv", csv);
  write_file(stem.string() + ".md", markdown);
  return markdown;
}

}  // namespace hairline
