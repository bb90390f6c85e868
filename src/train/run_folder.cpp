#include "train/run_folder.h"

#include <algorithm>

#include "core/text.h"
#include "imaging/plot.h"
#include "media/photo.h"

namespace hairline {
namespace {

constexpr const char* kSettings = "settings.yaml";
constexpr std::string_view kSettingsStart = "# Hairline ";

fs::path checked(const fs::path& folder, bool resume) {
  const auto visible = [](const fs::directory_entry& entry) {
    return !entry.path().filename().string().starts_with('.');
  };
  if (!fs::is_directory(folder) || std::ranges::none_of(fs::directory_iterator(folder), visible)) return folder;
  if (!is_run_folder(folder)) throw Error("{} is not empty and holds no training run; choose another folder", folder);
  if (!resume) throw Error("{} holds an earlier run; continue it with --resume or choose another folder", folder);
  return folder;
}

}  // namespace

bool is_run_folder(const fs::path& folder) {
  return fs::exists(folder / kCheckpointFile) || fs::exists(folder / kWeightsFile) ||
         (fs::is_regular_file(folder / kSettings) && read_file(folder / kSettings).starts_with(kSettingsStart));
}

RunFolder::RunFolder(const fs::path& folder, bool resume) : folder_(checked(folder, resume)), lock_(folder) {
  checked(folder, resume);  // Another run may have come and gone before the lock.
}

std::optional<Checkpoint> RunFolder::last_checkpoint(const Provenance& provenance) const {
  if (!fs::exists(file(kCheckpointFile))) {
    if (!fs::exists(file(kWeightsFile))) return std::nullopt;
    throw Error("the run in {} has finished, and has no {} to resume; choose another folder", folder_, kCheckpointFile);
  }
  Checkpoint last = load_checkpoint(file(kCheckpointFile));
  require_same_run(folder_, last.provenance, provenance);
  return last;
}

void RunFolder::begin(const Checkpoint& start, const std::string& recipe, int input_px,
                      const Hardware& hardware) const {
  const Cost found = cost(start.design, input_px);
  write_file(file(kSettings),
             std::format("{}{}, device {}, {}, {}\n# {} parameters, {:.2f} GFLOPs at {} px\n{}", kSettingsStart,
                         HAIRLINE_VERSION, hardware.device, hardware.precision, count_of(hardware.threads, "thread"),
                         found.parameters, static_cast<double>(found.flops) / 1e9, input_px, recipe));
  save(start);
}

void RunFolder::save(const Checkpoint& checkpoint) const {
  const bool dense = checkpoint.info.head == Head::kDense;
  FileSet files;
  files.add(file("metrics.csv"), std::format("step,stage,learning_rate,loss,validation_{}\n{}",
                                             dense ? "centreline_iou" : "ap50", checkpoint.state.metrics));
  std::vector<Chart> charts = {{"Learning rate", "step"},
                               {"Training loss", "step"},
                               {dense ? "Validation centreline IoU" : "Validation AP50", "step"}};
  for (const MetricsRow& row : read_metrics(checkpoint.state.metrics)) {
    charts[0].points.emplace_back(row.step, row.learning_rate);
    charts[1].points.emplace_back(row.step, row.loss);
    if (row.score) charts[2].points.emplace_back(row.step, *row.score);
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.points.empty(); });
  files.add(file("curves.svg"), plot_svg(charts));
  // Last, so that a run that is killed in between does these steps again, and no row is missing in the end.
  files.add(file(kCheckpointFile), to_bytes(checkpoint));
  files.commit();
}

void RunFolder::save_samples(const std::vector<cv::Mat3b>& pictures, size_t stage) const {
  const cv::Size size = pictures.at(0).size();
  const int count = std::min(static_cast<int>(pictures.size()), 16);
  const int columns = std::min(count, 8);
  cv::Mat3b sheet(size.height * ((count + columns - 1) / columns), size.width * columns, cv::Vec3b());
  for (int i = 0; i < count; ++i)
    pictures[i].copyTo(sheet({{i % columns * size.width, i / columns * size.height}, size}));
  write_image(file(std::format("samples-stage-{}.jpg", stage + 1)), sheet, 95);
}

std::string to_line(const MetricsRow& row) {
  return std::format("{},{},{:.3g},{:.5f},{}\n", row.step, row.stage + 1, row.learning_rate, row.loss,
                     row.score ? std::format("{:.4f}", *row.score) : "");
}

std::vector<MetricsRow> read_metrics(std::string_view lines) {
  std::vector<MetricsRow> rows;
  for (const std::string_view line : split(lines, "\r\n")) {
    const auto cells = split(line, ",");
    const auto cell = [&](size_t i) { return i < cells.size() ? parse_number(cells[i]) : std::nullopt; };
    if (!cell(0) || !cell(1) || !cell(2) || !cell(3)) continue;  // The header.
    rows.push_back({cvRound(*cell(0)), static_cast<size_t>(cvRound(*cell(1)) - 1), *cell(2), *cell(3), cell(4)});
  }
  return rows;
}

}  // namespace hairline
