#include "detect/crack_map.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "detect/tiles.h"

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

/// Spreads each cell's logits over its pixels as probabilities. Nearly all cells are far from any crack and stay zero.
void spread_cells(const cv::Mat& cells, int cell, cv::Mat1b map) {
  constexpr float kNegligible = -4;
  const int depth = cell * cell;
  for (int row = 0; row < cells.rows; ++row) {
    for (int column = 0; column < cells.cols; ++column) {
      const auto* logits = cells.ptr<float>(row, column);
      int excited = 0;
      for (int i = 0; i < depth; ++i) excited += logits[i] > kNegligible ? 1 : 0;
      for (int i = 0; excited > 0 && i < depth; ++i) {
        map(row * cell + i / cell, column * cell + i % cell) =
            cv::saturate_cast<uchar>(255 / (1 + std::exp(-logits[i])));
      }
    }
  }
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
