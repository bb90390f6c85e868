#include "pipeline/eval_job.h"

#include <algorithm>
#include <atomic>

#include "core/parallel.h"
#include "core/text.h"
#include "detect/box_centrelines.h"
#include "detect/detector.h"
#include "imaging/draw.h"
#include "media/photo.h"
#include "media/photo_files.h"

namespace hairline {

std::vector<int> match_classes(const std::vector<std::string>& of_set, const std::vector<std::string>& of_model) {
  if (of_set.size() <= 1 && of_model.size() == 1) return {0};
  std::vector<int> matches;
  for (int label = 0; label < std::ssize(of_set); ++label) {
    const auto found = std::ranges::find(of_model, lower_case(of_set[label]), lower_case);
    const bool both_cracks = of_model == std::vector<std::string>{"crack"} && is_crack_class(of_set, label);
    matches.push_back(found != of_model.end() ? static_cast<int>(found - of_model.begin()) : both_cracks ? 0 : -1);
  }
  if (std::ranges::count(matches, -1) == std::ssize(matches)) {
    throw Error("the labels' classes ({}) include none of the model's ({})", join(of_set), join(of_model));
  }
  return matches;
}

SetScore score_labelled(const Model& model, const LabelledSet& set, int tolerance_px, const Progress& progress) {
  const std::vector<int> classes = match_classes(set.classes, model.info.classes);
  const bool dense = model.info.head == Head::kDense;
  // A mask shows every class, so centrelines can be compared only where all are cracks.
  bool centrelines = set.has_outlines && (dense || model.tracer);
  for (int label = 0; label < std::ssize(set.classes); ++label) centrelines &= is_crack_class(set.classes, label);

  SetScore total{.photos = set.photos.size(), .each = std::vector<PhotoBoxes>(set.photos.size())};
  std::vector<MaskCounts> counts(total.photos);
  parallel_for(total.photos, "Scoring", progress, [&](size_t i) {
    const cv::Mat3b photo = read_photo(set.photos[i].photo);
    PhotoBoxes& boxes = total.each[i];
    std::vector<Crack> cracks;
    if (dense) {
      cracks = detect_cracks(model, photo);
      for (const Crack& crack : cracks) boxes.predicted.push_back({bounds(crack, photo.size()), 0, crack.confidence});
    } else {
      const std::vector<TileBoxes> tiles = find_boxes(model, photo, kScoredConfidence);
      boxes.predicted = merge_tiles(tiles, model.info.boxes);
      if (centrelines) cracks = trace_in_boxes(model, photo, tiles);
    }
    for (const Shape& shape : read_shapes(set.photos[i], photo.size())) {
      if (classes.at(shape.label) >= 0) boxes.labelled.push_back({enclosing(shape.outline), classes[shape.label]});
    }
    if (!centrelines) return;
    counts[i] = compare_masks(draw_mask(cracks, photo.size()), read_mask(set.photos[i], photo.size()), tolerance_px);
  });
  total.boxes = score_boxes(total.each);
  if (centrelines) {
    total.counts.emplace();
    for (const MaskCounts& one : counts) *total.counts += one;
  }
  return total;
}

Flagged score_crack_free(const Model& model, const fs::path& folder, const Progress& progress) {
  const std::vector<PhotoFile> files = find_photos({folder});
  std::atomic<int> flagged = 0;
  parallel_for(files.size(), "Scoring", progress,
               [&](size_t i) { flagged += detect_cracks(model, read_photo(files[i].path)).empty() ? 0 : 1; });
  return {files.size(), flagged / static_cast<double>(files.size())};
}

}  // namespace hairline
