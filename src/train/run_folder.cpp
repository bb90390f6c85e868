#include "train/run_folder.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/text.h"
#include "graph/shapes.h"
#include "imaging/plot.h"
#include "media/photo.h"
#include "zoo/architectures.h"

namespace hairline {
namespace {

constexpr const char* kSettings = "settings.yaml";
constexpr const char* kCheckpoint = "checkpoint.safetensors";

fs::path checked(const fs::path& folder, const Recipe& recipe, bool resume) {
  const auto visible = [](const fs::directory_entry& entry) {
    return !entry.path().filename().string().starts_with('.');
  };
  if (!fs::is_directory(folder) || std::ranges::none_of(fs::directory_iterator(folder), visible)) return folder;
  if (!fs::exists(folder / kSettings))
    throw Error("{} is not empty and holds no training run; choose another folder", folder);
  if (!resume) throw Error("{} holds an earlier run; continue it with --resume or choose another folder", folder);
  if (!read_file(folder / kSettings).ends_with(to_yaml(recipe))) {
    throw Error("the run in {} has other settings; resume it with {} as the recipe", folder, folder / kSettings);
  }
  return folder;
}

}  // namespace

RunFolder::RunFolder(const fs::path& folder, const Recipe& recipe, bool resume)
    : folder_(checked(folder, recipe, resume)), lock_(folder) {}

std::optional<Checkpoint> RunFolder::last_checkpoint() const {
  if (!fs::exists(file(kCheckpoint))) return std::nullopt;
  return load_checkpoint(file(kCheckpoint));
}

void RunFolder::save_settings(const Recipe& recipe, const Hardware& hardware, const fs::path& start) const {
  const graph::Graph& network = find_architecture(recipe.architecture).graph;
  write_file(file(kSettings),
             std::format("# Hairline {}, device {}, {}, {}, from {}\n# {} parameters, {:.2f} GFLOPs at 640 x 640\n{}",
                         HAIRLINE_VERSION, hardware.device, hardware.precision, count_of(hardware.threads, "thread"),
                         start.empty() ? "scratch" : start.string(), graph::count_parameters(network),
                         static_cast<double>(graph::count_flops(network, {640, 640})) / 1e9, to_yaml(recipe)));
}

void RunFolder::save(const Checkpoint& checkpoint) const {
  write_file(file(kCheckpoint), to_bytes(checkpoint));
  write_file(file("metrics.csv"),
             "step,stage,learning_rate,loss,validation_centreline_iou\n" + checkpoint.state.metrics);
  std::vector<Chart> charts = {
      {"Learning rate", "step"}, {"Training loss", "step"}, {"Validation centreline IoU", "step"}};
  for (const std::string_view row : split(checkpoint.state.metrics, "\n")) {
    const auto cells = split(row, ",");
    for (size_t i = 2; i < cells.size(); ++i) {
      charts.at(i - 2).points.emplace_back(parse_number(cells[0]).value_or(0), parse_number(cells[i]).value_or(0));
    }
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.points.empty(); });
  write_file(file("curves.svg"), plot_svg(charts));
}

void RunFolder::save_samples(const Batch& batch, size_t stage) const {
  const int side = batch.photos.cols;
  const int count = std::min(batch.size, 16);
  const int columns = std::min(count, 8);
  cv::Mat3b sheet(2 * side * ((count + columns - 1) / columns), side * columns, cv::Vec3b());
  for (int i = 0; i < count; ++i) {
    const cv::Rect slot(i % columns * side, i / columns * 2 * side, side, side);
    batch.photos.rowRange(i * side, (i + 1) * side).copyTo(sheet(slot));
    cv::cvtColor(batch.labels.rowRange(i * side, (i + 1) * side) * (255. / +kCentreline),
                 sheet(slot + cv::Point(0, side)), cv::COLOR_GRAY2BGR);
  }
  write_image(file(std::format("samples-stage-{}.jpg", stage + 1)), sheet, 95);
}

std::string metrics_row(int step, size_t stage, double learning_rate, double loss,
                        std::optional<double> centreline_iou) {
  return std::format("{},{},{:.3g},{:.5f},{}\n", step, stage + 1, learning_rate, loss,
                     centreline_iou ? std::format("{:.4f}", *centreline_iou) : "");
}

}  // namespace hairline
