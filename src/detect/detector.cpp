#include "detect/detector.h"

#include <opencv2/imgproc.hpp>

#include "detect/decode.h"
#include "imaging/draw.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

/// A crack much over 30 pixels wide fills the network's view, and shows as two edges or not at all. In a copy of the
/// photo that is `factor` times smaller it is an ordinary crack, for little more work. Such cracks are added to `map`.
void add_wide_cracks(const Model& model, const cv::Mat3b& small, int factor, int tile_px, cv::Mat1b& map) {
  constexpr float kMinRadius = 3;  // In the small copy, where even a hairline's mask has a radius of 2.
  constexpr size_t kMinPoints = 12;
  constexpr float kMinConfidence = 0.9F;  // A small copy hides what tells a crack from a stain or a gap.
  if (std::min(small.cols, small.rows) < model.info.stride) return;
  const cv::Mat1b coarse = predict_map(model, small, tile_px);
  for (const Crack& crack : decode_map(coarse, model.info.thresholds)) {
    if (crack.confidence < kMinConfidence) continue;
    Crack wide;
    for (const auto& [points, radii] : crack.branches) {
      wide.branches.emplace_back();
      for (size_t i = 0; i < points.size(); ++i) {
        if (radii[i] < kMinRadius) {
          if (!wide.branches.back().points.empty()) wide.branches.emplace_back();
          continue;
        }
        wide.branches.back().points.push_back(enlarged(points[i], factor));
        wide.branches.back().radii.push_back(radii[i] * static_cast<float>(factor));
      }
    }
    std::erase_if(wide.branches, [](const Branch& branch) { return branch.points.size() < kMinPoints; });
    draw_crack(map, wide, cv::saturate_cast<uchar>(255 * crack.confidence));
  }
}

}  // namespace

std::vector<Crack> detect_cracks(const Model& model, const cv::Mat3b& photo, int tile_px) {
  cv::Mat1b map = predict_map(model, photo, tile_px);
  const cv::Mat3b quarter = shrink(photo, 4);
  add_wide_cracks(model, quarter, 4, tile_px, map);
  add_wide_cracks(model, shrink(quarter, 2), 8, tile_px, map);
  return decode_map(map, model.info.thresholds);
}

}  // namespace hairline
