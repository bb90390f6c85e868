#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/files.h"
#include "core/progress.h"
#include "core/shard.h"
#include "train/box_recipe.h"
#include "train/hardware.h"

/// What `tune` and `compare` share: many runs in one folder, and tables of them.
namespace hairline {

struct StudyOptions {
  fs::path output;
  fs::path data;
  int epochs = 0;  ///< Above 0, replaces each run's own.
  Shard shard;
  Hardware hardware;
};

/// Keeps other studies out of the folder, but for other shards.
FolderLock lock_study(const StudyOptions& options);

/// Trains the shard's share of the `recipes`, each in the subfolder of its name. A stopped run carries on, and a
/// finished one is left as it is. One whose loss is not finite is a result too: it leaves `diverged.txt` in place of
/// weights. Nothing is trained if any of them was begun with other settings or data.
void train_all(std::vector<BoxRecipe> recipes, const StudyOptions& options, const Progress& progress);

bool has_diverged(const fs::path& run);

/// Adds `rows`, objects with the same keys, as `stem`.csv and `stem`.md, and returns the Markdown.
std::string add_table(FileSet& files, const fs::path& stem, const nlohmann::ordered_json& rows);

}  // namespace hairline
