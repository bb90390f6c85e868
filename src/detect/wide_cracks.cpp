#include "detect/wide_cracks.h"

#include <algorithm>
#include <numeric>

#include "detect/decode.h"
#include "imaging/draw.h"

namespace hairline {
namespace {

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

void add_from_copy(const Model& model, const cv::Mat3b& small, int factor, int tile_px, cv::Mat1b& map) {
  constexpr size_t kMinPoints = 12;

  if (std::min(small.cols, small.rows) < model.info.stride) return;
  Thresholds thresholds = model.info.thresholds;
  thresholds.evidence_px /= static_cast<float>(factor);
  for (const Crack& crack : decode_map(predict_map(model, small, tile_px), thresholds)) {
    if (crack.confidence < kMinWideConfidence) continue;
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

}  // namespace

void add_wide_cracks(const Model& model, const Pyramid& pyramid, cv::Mat1b& map, int tile_px) {
  for (const int factor : {4, 8}) add_from_copy(model, pyramid.shrunk(factor), factor, tile_px, map);
}

}  // namespace hairline
