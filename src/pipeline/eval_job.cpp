#include "pipeline/eval_job.h"

#include "core/boxes.h"
#include "core/parallel.h"
#include "detect/detector.h"
#include "imaging/draw.h"
#include "labels/labelled_set.h"
#include "media/photo.h"
#include "media/photo_files.h"
#include "metrics/box_scores.h"

namespace hairline {
namespace {

SetScore score(const Model& model, const std::vector<LabelledPhoto>& files, int tolerance_px,
               const Progress& progress) {
  std::vector<MaskCounts> counts(files.size());
  std::vector<PhotoBoxes> boxes(files.size());
  parallel_for(files.size(), "Scoring", progress, [&](size_t i) {
    const cv::Mat3b photo = read_photo(files[i].photo);
    const cv::Size size = photo.size();
    const std::vector<Crack> cracks = detect_cracks(model, photo);
    counts[i] = compare_masks(draw_mask(cracks, size), read_mask(files[i], size), tolerance_px);
    for (const Crack& crack : cracks) boxes[i].predicted.push_back({bounds(crack, size), crack.confidence});
    for (const Shape& shape : read_shapes(files[i], size)) boxes[i].labelled.emplace_back(enclosing(shape.outline));
  });
  SetScore total{.photos = files.size(), .box_ap50 = average_precision(boxes)};
  for (size_t i = 0; i < files.size(); ++i) {
    total.counts += counts[i];
    total.flagged += boxes[i].predicted.empty() ? 0 : 1;
  }
  return total;
}

}  // namespace

SetScore score_labelled(const Model& model, const fs::path& folder, int tolerance_px, const Progress& progress) {
  return score(model, read_labelled_set(folder).photos, tolerance_px, progress);
}

SetScore score_crack_free(const Model& model, const fs::path& folder, const Progress& progress) {
  std::vector<LabelledPhoto> files;
  for (const PhotoFile& file : find_photos({folder})) files.push_back({.photo = file.path});
  return score(model, files, 0, progress);
}

}  // namespace hairline
