#pragma once

#include <optional>

#include "core/files.h"
#include "train/checkpoint.h"
#include "train/learner.h"
#include "train/recipe.h"

namespace hairline {

/// The files of one training run.
class RunFolder {
 public:
  /// Refuses a folder that holds anything, unless `resume` is set and the run there has the same recipe.
  RunFolder(const fs::path& folder, const Recipe& recipe, bool resume);

  [[nodiscard]] fs::path file(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::optional<Checkpoint> last_checkpoint() const;

  void save_settings(const Recipe& recipe, const Hardware& hardware, const fs::path& start) const;
  /// Saves the checkpoint, and the metrics and curves that it holds.
  void save(const Checkpoint& checkpoint) const;
  /// Saves the first crops of a batch above their labels, for a look at what the network is shown.
  void save_samples(const Batch& batch, size_t stage) const;

 private:
  fs::path folder_;
  FolderLock lock_;
};

/// One line of metrics.csv.
std::string metrics_row(int step, size_t stage, double learning_rate, double loss,
                        std::optional<double> centreline_iou);

}  // namespace hairline
