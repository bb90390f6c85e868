#include "detect/box_detector.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>

#include "core/groups.h"
#include "core/parallel.h"
#include "detect/yolo.h"
#include "graph/graph.h"

namespace hairline {
namespace {

std::vector<cv::Range> spans(int length, int tile) {
  if (length <= tile * 5 / 4) return {{0, length}};
  const int steps = cvCeil((length - tile) / (0.8 * tile));
  std::vector<cv::Range> result;
  for (int i = 0; i <= steps; ++i) {
    const int start = static_cast<int>(int64_t{length - tile} * i / steps);
    result.emplace_back(start, start + tile);
  }
  return result;
}

/// Takes the boxes of a tile that was shown at the size `fitted` back to the photo.
std::vector<Box> in_photo(std::vector<Box> boxes, cv::Rect tile, cv::Size fitted, const BoxSettings& settings) {
  constexpr size_t kMostBoxes = 300;
  const float across = static_cast<float>(tile.width) / static_cast<float>(fitted.width);
  const float down = static_cast<float>(tile.height) / static_cast<float>(fitted.height);
  for (Box& box : boxes) {
    const cv::Rect2f scaled(box.rect.x * across, box.rect.y * down, box.rect.width * across, box.rect.height * down);
    box.rect = (scaled + cv::Point2f(tile.tl())) & cv::Rect2f(tile);
  }
  std::erase_if(boxes, [](const Box& box) { return box.rect.empty(); });
  return suppress(std::move(boxes), settings.nms, settings.nms_overlap, kMostBoxes);
}

/// The tiles of a photo are all of one size.
void fill_batch(const Model& model, const cv::Mat3b& photo, std::span<TileBoxes> batch, float least_confidence) {
  cv::Size fitted;
  std::vector<cv::Mat3b> inputs;
  for (const TileBoxes& tile : batch) {
    const cv::Mat3b shown = fit_longer_side(photo(tile.tile), model.info.boxes.input_px);
    fitted = shown.size();
    inputs.push_back(pad_to_stride(shown, model.info.stride));
  }
  auto next = batch.begin();
  model.engine->run_batch(inputs, [&](const std::vector<cv::Mat>& outputs) {
    TileBoxes& tile = *next++;
    tile.boxes = in_photo(decode_boxes(model.info, outputs, inputs[0].size(), least_confidence), tile.tile, fitted,
                          model.info.boxes);
  });
}

/// Either the two look alike where both tiles can see, or both run through that strip and meet there, as the parts of a
/// slanting crack do.
bool show_one_object(const cv::Rect2f& a, const cv::Rect2f& b, const cv::Rect2f& shared) {
  const cv::Rect2f both = a & b;
  const float through = shared.width < shared.height ? both.width / shared.width : both.height / shared.height;
  return iou(a & shared, b & shared) > 0.5F || through > 0.7F;
}

}  // namespace

cv::Mat3b fit_longer_side(const cv::Mat3b& photo, int side) {
  const double scale = static_cast<double>(side) / std::max(photo.cols, photo.rows);
  cv::Mat3b fitted;
  cv::resize(photo, fitted, {std::max(1, cvRound(photo.cols * scale)), std::max(1, cvRound(photo.rows * scale))}, 0, 0,
             scale < 0.6 ? cv::INTER_AREA : cv::INTER_LINEAR);
  return fitted;
}

cv::Mat3b pad_to_stride(const cv::Mat3b& image, int stride) {
  const auto shortfall = [&](int side) { return (stride - side % stride) % stride; };
  cv::Mat3b padded;
  cv::copyMakeBorder(image, padded, 0, shortfall(image.rows), 0, shortfall(image.cols),
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, cv::Scalar::all(graph::kInputZero));
  return padded;
}

std::vector<TileBoxes> find_boxes(const Model& model, const cv::Mat3b& photo, float least_confidence) {
  std::vector<TileBoxes> tiles;
  for (const cv::Range rows : spans(photo.rows, model.info.boxes.photo_px)) {
    for (const cv::Range columns : spans(photo.cols, model.info.boxes.photo_px)) {
      tiles.push_back({{columns.start, rows.start, columns.size(), rows.size()}, {}});
    }
  }
  const size_t side = model.info.boxes.input_px;
  const size_t each = std::max<size_t>(1, model.engine->batch_pixels() / (side * side));
  parallel_for((tiles.size() + each - 1) / each, [&](size_t batch) {
    const size_t first = batch * each;
    fill_batch(model, photo, std::span(tiles).subspan(first, std::min(each, tiles.size() - first)), least_confidence);
  });
  return tiles;
}

std::vector<Box> merge_tiles(const std::vector<TileBoxes>& tiles, const BoxSettings& settings) {
  std::vector<Box> all;
  std::vector<size_t> firsts;
  for (const TileBoxes& tile : tiles) {
    firsts.push_back(all.size());
    all.insert(all.end(), tile.boxes.begin(), tile.boxes.end());
  }
  firsts.push_back(all.size());
  Groups groups(all.size());
  for (size_t s = 0; s < tiles.size(); ++s) {
    for (size_t t = s + 1; t < tiles.size() && tiles[t].tile.y < tiles[s].tile.br().y; ++t) {
      const cv::Rect shared = tiles[s].tile & tiles[t].tile;
      for (size_t i = firsts[s]; !shared.empty() && i < firsts[s + 1]; ++i) {
        for (size_t j = firsts[t]; j < firsts[t + 1]; ++j) {
          // Scoring also asks for doubtful boxes, which would chain everything together.
          const bool sure = std::min(all[i].confidence, all[j].confidence) >= settings.confidence;
          if (sure && all[i].label == all[j].label && show_one_object(all[i].rect, all[j].rect, shared))
            groups.join(i, j);
        }
      }
    }
  }
  std::vector<Box> merged;
  for (const auto& [leader, members] : groups.all()) {
    Box& box = merged.emplace_back(all[leader]);
    for (const size_t i : members)
      box = {box.rect | all[i].rect, box.label, std::max(box.confidence, all[i].confidence)};
  }
  std::ranges::stable_sort(merged, std::greater(), &Box::confidence);
  return merged;
}

}  // namespace hairline
