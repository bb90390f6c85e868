#include "detect/detector.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "detect/box_centrelines.h"
#include "detect/decode.h"
#include "detect/follow.h"
#include "detect/wide_cracks.h"
#include "imaging/draw.h"

namespace hairline {
namespace {

std::vector<Crack> detect_densely(const Model& model, const Pyramid& pyramid, int tile_px) {
  const cv::Mat3b& photo = pyramid.photo();
  cv::Mat1b map = predict_map(model, photo, tile_px);
  add_wide_cracks(model, pyramid, map, tile_px);

  const std::vector<Crack> cracks = decode_map(map, model.info.thresholds);
  bool grown = false;
  for (const Crack& crack : cracks) {
    const Crack added = crack.confidence >= kMinWideConfidence ? follow_wide_ends(crack, photo) : Crack();
    draw_crack(map, added, cv::saturate_cast<uchar>(255 * crack.confidence));
    grown = grown || !added.branches.empty();
  }
  return grown ? decode_map(map, model.info.thresholds) : cracks;
}

}  // namespace

Detections detect_objects(const Model& model, const Pyramid& pyramid, int tile_px) {
  if (model.info.head == Head::kDense) return {.cracks = detect_densely(model, pyramid, tile_px), .boxes = {}};
  const std::vector<TileBoxes> tiles = find_boxes(model, pyramid.photo(), model.info.boxes.confidence);
  return {.cracks = trace_in_boxes(model, pyramid, tiles), .boxes = merge_tiles(tiles, model.info.boxes)};
}

std::vector<Crack> detect_cracks(const Model& model, const Pyramid& pyramid, int tile_px) {
  const std::vector<std::string>& classes = model.info.classes;
  if (std::ranges::none_of(std::views::iota(0, static_cast<int>(classes.size())),
                           [&](int i) { return is_crack_class(classes, i); })) {
    throw Error("{} would find no crack: none of its classes ({}) has 'crack' in its name", model.name, join(classes));
  }
  return detect_objects(model, pyramid, tile_px).cracks;
}

}  // namespace hairline
