#include "pipeline/dataset_job.h"

#include <algorithm>

#include "core/files.h"
#include "core/parallel.h"
#include "core/text.h"
#include "labels/anchors.h"
#include "labels/chain.h"
#include "labels/outlines.h"
#include "labels/split.h"
#include "labels/write_set.h"
#include "media/photo.h"
#include "pipeline/dataset_output.h"
#include "pipeline/dataset_plots.h"

namespace hairline {
namespace {

DatasetSummary summarise(const Dataset& data) {
  DatasetSummary summary{.format = data.format, .photos = data.set.photos.size(), .problems = data.problems};
  for (const std::string& name : data.set.classes) summary.classes.emplace_back(name, 0);
  for (const LabelledPhoto& photo : data.set.photos) {
    if (photo.marks.empty()) ++summary.empty_photos;
    if (!photo.side.empty()) ++summary.sides[photo.side];
    for (const Mark& mark : photo.marks) {
      ++(mark.is_box ? summary.boxes : summary.outlines);
      ++summary.classes[mark.label].second;
    }
  }
  return summary;
}

void require_photos(const Dataset& data, const fs::path& input) {
  if (!data.set.photos.empty()) return;
  const auto fatal = std::ranges::find_if(data.problems, &Problem::fatal);
  if (fatal == data.problems.end()) throw Error("no photo in {} is labelled", input);
  throw Error("no photo can be used; the first fault is: {}", fatal->message);
}

auto name_copies(const LabelledSet& set, const std::vector<std::vector<size_t>>& groups) {
  std::vector<std::vector<std::string>> copies;
  for (const std::vector<size_t>& group : groups) {
    if (group.size() == 1) continue;
    copies.emplace_back();
    for (const size_t i : group)
      copies.back().push_back(set.photos[i].photo.empty() ? set.photos[i].source : set.photos[i].photo);
  }
  return copies;
}

void note_copies_across_sides(Dataset& data, const std::vector<std::vector<size_t>>& groups) {
  for (const std::vector<size_t>& group : groups) {
    const LabelledPhoto& first = data.set.photos[group[0]];
    for (const size_t member : group) {
      const LabelledPhoto& copy = data.set.photos[member];
      if (copy.side == first.side) continue;
      data.problems.push_back({copy.photo, std::format("{}: a copy of {}, which is on another side of the split",
                                                       copy.photo.string(), first.photo.string())});
    }
  }
}

void make_boxes(LabelledSet& set, int chain_px) {
  parallel_for(set.photos.size(), [&](size_t i) {
    std::vector<Mark> boxes;
    for (const Mark& mark : set.photos[i].marks) {
      for (const cv::Rect2f box : chain_of_boxes(mark, chain_px > 0 && !mark.is_box ? chain_px : INT_MAX)) {
        boxes.push_back({.label = mark.label, .is_box = true, .parts = {corners(box)}});
      }
    }
    set.photos[i].marks = std::move(boxes);
  });
}

/// Makes the marks what `options` ask for, and settles the format.
void reshape(Dataset& data, const ConvertOptions& options) {
  if (options.chain_px > 0 && summarise(data).outlines == 0) {
    throw Error("--chain needs outlines: a box does not say where in it the crack runs");
  }
  if (options.boxes || options.chain_px > 0 || options.format == LabelFormat::kVoc)
    make_boxes(data.set, options.chain_px);
  data.format = options.format.value_or(why_unfit(data.set, data.format).empty() ? data.format : LabelFormat::kCoco);
}

DatasetSummary write(Dataset& data, NewFolder& output, const Progress& progress) {
  DatasetSummary summary = summarise(data);
  write_labelled_set(std::move(data.set), data.format, output.draft(), progress);
  output.finish();
  return summary;
}

}  // namespace

DatasetSummary check_dataset(const DatasetInput& input, const fs::path& output, const Progress& progress) {
  Dataset data = load_dataset(input, PhotoDepth::kPixels, progress);
  const auto groups = group_copies(data.likenesses, no_progress);
  note_copies_across_sides(data, groups);
  DatasetSummary summary = summarise(data);
  summary.copies = name_copies(data.set, groups);
  if (!output.empty()) {
    const FolderLock lock(output, {"plots"});
    FileSet plots;
    plots.add(output / "plots/charts.svg", plot_dataset(data.set));
    plots.add(output / "plots/samples.jpg", encode_image(draw_samples(data.set), ".jpg"));
    plots.commit();
  }
  return summary;
}

DatasetSummary convert_dataset(const DatasetInput& input, const ConvertOptions& options, const Progress& progress) {
  NewFolder output(options.output, {input.path, input.find.photos});
  DatasetInput labels = input;
  std::optional<SurveyLabels> survey;
  if (is_survey(input)) {
    survey = write_survey_labels(input.path, output.scratch(), progress);
    fs::create_directory(output.draft());
    if (survey->negatives > 0) fs::rename(output.scratch() / "crack-free", output.draft() / "crack-free");
    labels = {.path = output.scratch(), .classes = input.classes};
  }
  Dataset data = load_dataset(labels, PhotoDepth::kSize, progress);
  require_photos(data, input.path);
  reshape(data, options);
  DatasetSummary summary = write(data, output, progress);
  summary.survey = survey;
  return summary;
}

DatasetSummary split_dataset(const DatasetInput& input, const SplitOptions& split, const ConvertOptions& options,
                             const Progress& progress) {
  NewFolder output(options.output, {input.path, input.find.photos});
  Dataset data = load_dataset(input, split.quick ? PhotoDepth::kPixels : PhotoDepth::kFeatures, progress);
  require_photos(data, input.path);
  const auto groups = group_copies(data.likenesses, progress);
  assign_sides(data.set, groups, split.shares, split.seed);
  reshape(data, options);
  auto copies = name_copies(data.set, groups);
  DatasetSummary summary = write(data, output, progress);
  summary.copies = std::move(copies);
  return summary;
}

FittedAnchors fit_dataset_anchors(const DatasetInput& input, int count, int input_size, const Progress& progress) {
  Dataset data = load_dataset(input, PhotoDepth::kSize, progress);
  require_photos(data, input.path);
  const bool is_split = summarise(data).sides.contains(kSides[0]);
  std::vector<cv::Size2f> boxes;
  for (const LabelledPhoto& photo : data.set.photos) {
    if (is_split && photo.side != kSides[0]) continue;
    const float scale =
        static_cast<float>(input_size) / static_cast<float>(std::max(photo.frame.width, photo.frame.height));
    for (const Mark& mark : photo.marks) boxes.push_back(bounds(mark).size() * scale);
  }
  if (std::ssize(boxes) < count) {
    throw Error("{} has {}, too few for {}; lower --count", input.path, count_of(boxes.size(), "object"),
                count_of(count, "anchor"));
  }
  const std::vector<cv::Size2f> sizes = fit_anchors(boxes, count);
  return {sizes, anchor_fit(boxes, sizes), boxes.size(), std::move(data.problems)};
}

}  // namespace hairline
