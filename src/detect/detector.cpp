#include "detect/detector.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/text.h"
#include "detect/box_centrelines.h"
#include "detect/decode.h"
#include "detect/follow.h"
#include "imaging/draw.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

/// Wide things hide what tells a crack from a stain or a gap, so only sure ones are added to.
constexpr float kMinConfidence = 0.8F;

/// Which points of a branch in a small copy lie in a broad band that stands well out from both its sides. A hairline in
/// a damp or rusty halo is as broad there, but faint, and must keep the course that the full-size pass gave it.
std::vector<bool> find_broad(const Branch& branch, const cv::Mat3b& small) {
  constexpr float kMinRadius = 3;  // Even a hairline's mask has a radius of 2.
  constexpr float kMinContrast = 1.3F;
  constexpr int kVoters = 4;
  std::vector<int> passes;
  for (size_t i = 0; i < branch.points.size(); ++i) {
    const float radius = branch.radii[i];
    const cv::Point2f across = perpendicular(tangent(branch.points, i, radius));
    const auto grey = [&](float offset) { return grey_at(small, branch.points[i] + across * offset) + 1; };
    const auto [darkest, lightest] = std::minmax({grey(-radius / 3), grey(0), grey(radius / 3)});
    const auto [darker_side, lighter_side] = std::minmax({grey(-1.3F * radius - 2), grey(1.3F * radius + 2)});
    passes.push_back(
        radius >= kMinRadius && std::max(darker_side / lightest, darkest / lighter_side) >= kMinContrast ? 1 : -1);
  }
  std::vector<bool> broad;
  broad.reserve(passes.size());
  for (int i = 0; i < std::ssize(passes); ++i) {
    broad.push_back(std::reduce(passes.begin() + std::max(0, i - kVoters),
                                passes.begin() + std::min<int>(i + kVoters + 1, static_cast<int>(passes.size()))) >= 0);
  }
  return broad;
}

/// A crack much over 30 pixels wide fills the network's view, and shows as two edges or not at all. In a copy of the
/// photo that is `factor` times smaller it is an ordinary crack, for little more work. Such cracks are added to `map`.
void add_wide_cracks(const Model& model, const cv::Mat3b& small, int factor, int tile_px, cv::Mat1b& map) {
  constexpr size_t kMinPoints = 12;

  if (std::min(small.cols, small.rows) < model.info.stride) return;
  Thresholds thresholds = model.info.thresholds;
  thresholds.evidence_px /= static_cast<float>(factor);
  for (const Crack& crack : decode_map(predict_map(model, small, tile_px), thresholds)) {
    if (crack.confidence < kMinConfidence) continue;
    Crack wide;
    for (const Branch& branch : crack.branches) {
      const std::vector<bool> broad = find_broad(branch, small);
      for (size_t i = 0; i < broad.size(); ++i) {
        if (!broad[i]) continue;
        if (i == 0 || !broad[i - 1]) wide.branches.emplace_back();
        wide.branches.back().points.push_back(enlarged(branch.points[i], factor));
        wide.branches.back().radii.push_back(branch.radii[i] * static_cast<float>(factor));
      }
    }
    std::erase_if(wide.branches, [](const Branch& branch) { return branch.points.size() < kMinPoints; });
    draw_crack(map, wide, cv::saturate_cast<uchar>(255 * crack.confidence));
  }
}

std::vector<Crack> detect_densely(const Model& model, const cv::Mat3b& photo, int tile_px) {
  cv::Mat1b map = predict_map(model, photo, tile_px);
  const cv::Mat3b quarter = shrink(photo, 4);
  add_wide_cracks(model, quarter, 4, tile_px, map);
  add_wide_cracks(model, shrink(quarter, 2), 8, tile_px, map);

  const std::vector<Crack> cracks = decode_map(map, model.info.thresholds);
  bool grown = false;
  for (const Crack& crack : cracks) {
    const Crack added = crack.confidence >= kMinConfidence ? follow_wide_ends(crack, photo) : Crack();
    draw_crack(map, added, cv::saturate_cast<uchar>(255 * crack.confidence));
    grown = grown || !added.branches.empty();
  }
  return grown ? decode_map(map, model.info.thresholds) : cracks;
}

}  // namespace

Detections detect_objects(const Model& model, const cv::Mat3b& photo, int tile_px) {
  if (model.info.head == Head::kDense) return {.cracks = detect_densely(model, photo, tile_px), .boxes = {}};
  const std::vector<TileBoxes> tiles = find_boxes(model, photo, model.info.boxes.confidence);
  return {.cracks = trace_in_boxes(model, photo, tiles), .boxes = merge_tiles(tiles, model.info.boxes)};
}

std::vector<Crack> detect_cracks(const Model& model, const cv::Mat3b& photo, int tile_px) {
  const std::vector<std::string>& classes = model.info.classes;
  if (std::ranges::none_of(std::views::iota(0, static_cast<int>(classes.size())),
                           [&](int i) { return is_crack_class(classes, i); })) {
    throw Error("{} would find no crack: none of its classes ({}) has 'crack' in its name", model.name, join(classes));
  }
  return detect_objects(model, photo, tile_px).cracks;
}

}  // namespace hairline
