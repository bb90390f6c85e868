#include "detect/crack_map.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "detect/tiles.h"
#include "detect/yolo.h"
#include "graph/quantise.h"

namespace hairline {
namespace {

cv::Mat3b cut_out(const cv::Mat3b& photo, cv::Rect area) {
  const cv::Rect inside = area & cv::Rect({}, photo.size());
  if (inside == area) return photo(area);
  cv::Mat3b padded;
  cv::copyMakeBorder(photo(inside), padded, 0, area.height - inside.height, 0, area.width - inside.width,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return padded;
}

constexpr float kNegligible = -4;

uchar probability(float logit) { return cv::saturate_cast<uchar>(255 * sigmoid(logit)); }

/// Spreads each cell's logits over its pixels as probabilities. Nearly all cells are far from any crack and stay zero.
template <class Logit>
void spread_cells(const cv::Mat& cells, int cell, Logit negligible, const auto& to_probability, cv::Mat1b map) {
  const int depth = cell * cell;
  const int run = 16 * depth;  // A long maximum takes a few vector instructions.
  for (int row = 0; row < cells.rows; ++row) {
    const auto* logits = cells.ptr<Logit>(row);
    const auto excited = [&](int begin, int end) {
      uchar any = 0;
      for (int i = begin; i < end; ++i) any |= logits[i] > negligible ? 1 : 0;
      return any != 0;
    };
    for (int start = 0; start < cells.cols * depth; start += run) {
      const int end = std::min(start + run, cells.cols * depth);
      if (!excited(start, end)) continue;
      for (int first = start; first < end; first += depth) {
        if (!excited(first, first + depth)) continue;
        for (int y = 0; y < cell; ++y) {
          std::transform(logits + first + y * cell, logits + first + (y + 1) * cell, &map(row * cell + y, first / cell),
                         to_probability);
        }
      }
    }
  }
}

void spread_cells(const cv::Mat& cells, int cell, const cv::Mat1b& map) {
  if (cells.depth() == CV_32F) return spread_cells(cells, cell, kNegligible, probability, map);
  const auto [step, zero] = graph::byte_scale(graph::kByteLogits);
  std::array<uchar, 256> table{};
  for (int byte = 0; byte < 256; ++byte) table[byte] = probability(static_cast<float>(byte - zero) * step);
  spread_cells(
      cells, cell, static_cast<uchar>(zero + cvFloor(kNegligible / step)), [&](uchar byte) { return table[byte]; },
      map);
}

}  // namespace

cv::Mat1b predict_map(const Model& model, const cv::Mat3b& photo, int tile_px) {
  const int cell = model.info.cell;
  const std::vector<Tile> tiles =
      plan_tiles(photo.size(), {3 * tile_px, tile_px}, model.info.stride, model.info.tile_margin);
  const cv::Mat1b map(cv::Size(tiles.back().kept.br()), 0);
  parallel_for(tiles.size(), [&](size_t index) {
    const Tile& tile = tiles[index];
    model.engine->run(cut_out(photo, tile.seen), [&](const std::vector<cv::Mat>& outputs) {
      const cv::Mat& cells = outputs.at(0);
      if (cells.size() * cell != tile.seen.size() || cells.channels() != cell * cell) {
        throw Error("the output of {} does not match its metadata", model.name);
      }
      spread_cells(cells(cv::Rect((tile.kept.tl() - tile.seen.tl()) / cell, tile.kept.size() / cell)), cell,
                   map(tile.kept));
    });
  });
  return map(cv::Rect({}, photo.size()));
}

}  // namespace hairline
