#pragma once

#include <optional>

#include "core/files.h"
#include "train/checkpoint.h"
#include "train/hardware.h"

namespace hairline {

/// The files of one training run.
class RunFolder {
 public:
  /// Refuses a folder that holds anything, unless `resume` is set and the run there has the same `recipe`, which
  /// is the text of a recipe file.
  RunFolder(const fs::path& folder, std::string recipe, bool resume);

  [[nodiscard]] fs::path file(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::optional<Checkpoint> last_checkpoint() const;

  void save_settings(const Design& design, int input_px, const Hardware& hardware, const fs::path& start) const;
  /// Saves the checkpoint, and the metrics and curves that it holds.
  void save(const Checkpoint& checkpoint) const;
  /// Saves the first pictures of a batch in a grid, for a look at what the network is shown.
  void save_samples(const std::vector<cv::Mat3b>& pictures, size_t stage) const;

 private:
  fs::path folder_;
  std::string recipe_;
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
