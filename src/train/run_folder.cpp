#include "train/run_folder.h"

#include <algorithm>

#include "core/text.h"
#include "imaging/plot.h"
#include "media/photo.h"

namespace hairline {
namespace {

constexpr const char* kSettings = "settings.yaml";
constexpr const char* kCheckpoint = "checkpoint.safetensors";

fs::path checked(const fs::path& folder, const std::string& recipe, bool resume) {
  const auto visible = [](const fs::directory_entry& entry) {
    return !entry.path().filename().string().starts_with('.');
  };
  if (!fs::is_directory(folder) || std::ranges::none_of(fs::directory_iterator(folder), visible)) return folder;
  if (!fs::exists(folder / kSettings))
    throw Error("{} is not empty and holds no training run; choose another folder", folder);
  if (!resume) throw Error("{} holds an earlier run; continue it with --resume or choose another folder", folder);
  if (!read_file(folder / kSettings).ends_with(recipe)) {
    throw Error("the run in {} has other settings; resume it with {} as the recipe", folder, folder / kSettings);
  }
  return folder;
}

}  // namespace

RunFolder::RunFolder(const fs::path& folder, std::string recipe, bool resume)
    : folder_(checked(folder, recipe, resume)), recipe_(std::move(recipe)), lock_(folder) {}

std::optional<Checkpoint> RunFolder::last_checkpoint() const {
  if (!fs::exists(file(kCheckpoint))) return std::nullopt;
  return load_checkpoint(file(kCheckpoint));
}

void RunFolder::save_settings(const Design& design, int input_px, const Hardware& hardware,
                              const fs::path& start) const {
  const Cost found = cost(design, input_px);
  write_file(file(kSettings),
             std::format("# Hairline {}, device {}, {}, {}, from {}\n# {} parameters, {:.2f} GFLOPs at {} px\n{}",
                         HAIRLINE_VERSION, hardware.device, hardware.precision, count_of(hardware.threads, "thread"),
                         start.empty() ? "scratch" : start.string(), found.parameters,
                         static_cast<double>(found.flops) / 1e9, input_px, recipe_));
}

void RunFolder::save(const Checkpoint& checkpoint) const {
  const bool dense = checkpoint.info.head == Head::kDense;
  write_file(file(kCheckpoint), to_bytes(checkpoint));
  write_file(file("metrics.csv"), std::format("step,stage,learning_rate,loss,validation_{}\n{}",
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
  write_file(file("curves.svg"), plot_svg(charts));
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
