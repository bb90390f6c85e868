#pragma once

#include <optional>

#include "core/files.h"
#include "train/checkpoint.h"
#include "train/hardware.h"

namespace hairline {

/// Whether `train` has written there.
bool is_run_folder(const fs::path& folder);

/// The files of one training run.
class RunFolder {
 public:
  /// Refuses a folder that holds anything, unless that is a run and `resume` is set.
  RunFolder(const fs::path& folder, bool resume);

  [[nodiscard]] fs::path file(const std::string& name) const { return folder_ / name; }
  /// Throws where it was made from anything but `provenance`.
  [[nodiscard]] std::optional<Checkpoint> last_checkpoint(const Provenance& provenance) const;

  /// Saves the settings and the first checkpoint. `recipe` is the text of a recipe file.
  void begin(const Checkpoint& start, const std::string& recipe, int input_px, const Hardware& hardware) const;
  /// Saves the checkpoint, and the metrics and curves that it holds.
  void save(const Checkpoint& checkpoint) const;
  /// Saves the first pictures of a batch in a grid, for a look at what the network is shown.
  void save_samples(const std::vector<cv::Mat3b>& pictures, size_t stage) const;

 private:
  fs::path folder_;
  FolderLock lock_;
};

/// One line of metrics.csv.
struct MetricsRow {
  int step;
  size_t stage;
  double learning_rate;
  double loss;
  std::optional<double> score;  ///< On the validation set: centreline IoU, or for a box model AP50.
};

std::string to_line(const MetricsRow& row);
std::vector<MetricsRow> read_metrics(std::string_view lines);

}  // namespace hairline
