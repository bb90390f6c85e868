#include "detect/box_centrelines.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "core/text.h"
#include "detect/decode.h"
#include "detect/tiles.h"
#include "detect/wide_cracks.h"

namespace hairline {
namespace {

constexpr Thresholds kLenient{.pixel = 0.2F, .evidence_px = 12, .max_gap_px = 36};
constexpr uchar kSeen = 128;  ///< The probability from which the tracer is sure.

cv::Rect grown(cv::Rect rect, int margin) {
  return rect - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
}

/// The tracer's map in the tiles that hold any of `boxed`, and in those that a sure line leads on into.
cv::Mat1b predict_near(const Model& tracer, const cv::Mat3b& photo, const cv::Mat1b& boxed) {
  constexpr int kTilePx = 512;
  const cv::Rect frame({}, photo.size());
  std::vector<Tile> left = plan_tiles(photo.size(), {kTilePx, kTilePx}, tracer.info.stride, tracer.info.tile_margin);
  const auto take = [&](const auto& wanted) {
    const auto taken = std::ranges::stable_partition(left, std::not_fn(wanted));
    std::vector<Tile> tiles(taken.begin(), taken.end());
    left.resize(left.size() - tiles.size());
    return tiles;
  };
  std::vector<Tile> tiles = take([&](const Tile& tile) { return cv::hasNonZero(boxed(tile.kept & frame)); });
  // Their margins make small tiles twice the work, and lines lead on into more.
  if (2 * tiles.size() > left.size()) return predict_map(tracer, photo);
  cv::Mat1b map(photo.size(), 0);
  while (!tiles.empty()) {
    parallel_for(tiles.size(), [&](size_t i) {
      const cv::Rect kept = tiles[i].kept & frame;
      predict_map(tracer, photo(tiles[i].seen & frame))(kept - tiles[i].seen.tl()).copyTo(map(kept));
    });
    tiles = take([&](const Tile& tile) {
      const auto touches = [&](const Tile& done) {
        const cv::Rect border = grown(tile.kept, cvCeil(kLenient.max_gap_px)) & done.kept & frame;
        return !border.empty() && cv::hasNonZero(map(border) >= kSeen);
      };
      return std::ranges::any_of(tiles, touches);
    });
  }
  return map;
}

/// From the top row of `darkness` to the bottom, a step of at most one column a row, the path that gathers the most.
std::vector<cv::Point> best_path_down(const cv::Mat1b& darkness) {
  cv::Mat1i total;
  darkness.convertTo(total, CV_32S);
  const auto best_above = [&](int y, int x) {
    const int* row = total[y - 1];
    const int* best = std::max_element(row + std::max(x - 1, 0), row + std::min(x + 2, total.cols));
    return *best == row[x] ? x : static_cast<int>(best - row);
  };
  for (int y = 1; y < total.rows; ++y) {
    for (int x = 0; x < total.cols; ++x) total(y, x) += total(y - 1, best_above(y, x));
  }
  std::vector<cv::Point> path(1);
  cv::minMaxLoc(total.row(total.rows - 1), nullptr, nullptr, nullptr, path.data());
  path[0].y = total.rows - 1;
  for (int y = total.rows - 1; y > 0; --y) path.emplace_back(best_above(y, path.back().x), y - 1);
  return path;
}

void draw_darkest_path(const cv::Mat3b& photo, cv::Mat1b map) {
  constexpr int kLikely = 224;  // Short of certain, so that a path as straight as formwork is still dropped.
  cv::Mat1b grey;
  cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
  cv::GaussianBlur(grey, grey, {}, 1);
  cv::morphologyEx(grey, grey, cv::MORPH_BLACKHAT, cv::Mat1b(31, 31, 1));
  const bool wide = grey.cols > grey.rows;
  std::vector<cv::Point> path = best_path_down(wide ? cv::Mat1b(grey.t()) : grey);
  for (cv::Point& point : path) point = wide ? cv::Point(point.y, point.x) : point;
  cv::polylines(map, path, false, kLikely, 3);
}

}  // namespace

bool is_crack_class(const std::vector<std::string>& classes, int label) {
  const std::string name = lower_case(classes.at(label));
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  return classes.size() == 1 || (has("crack") && !name.starts_with("no") && !has("uncrack") && !has("free"));
}

std::vector<Crack> trace_in_boxes(const Model& model, const Pyramid& pyramid, const std::vector<TileBoxes>& tiles) {
  constexpr int kMarginPx = 8;
  const cv::Mat3b& photo = pyramid.photo();
  const cv::Rect frame({}, photo.size());
  std::vector<Box> boxes;
  for (const TileBoxes& tile : tiles) {
    std::ranges::copy_if(tile.boxes, std::back_inserter(boxes), [&](const Box& box) {
      return box.confidence >= model.info.boxes.confidence && is_crack_class(model.info.classes, box.label);
    });
  }
  if (boxes.empty()) return {};
  std::ranges::stable_sort(boxes, {}, &Box::confidence);
  cv::Mat1b confidence(photo.size(), 0);
  for (const Box& box : boxes)
    confidence(grown(box.rect, kMarginPx) & frame).setTo(std::max(1.F, 255 * box.confidence));
  cv::Mat1b map = predict_near(*model.tracer, photo, confidence);
  add_wide_cracks(*model.tracer, pyramid, map);
  map.setTo(0, (confidence == 0) & (map < kSeen));
  for (const Box& box : boxes) {
    const cv::Rect area = cv::Rect(box.rect) & frame;
    if (area.empty() || 4 * cv::countNonZero(map(area) >= kSeen) >= std::max(area.width, area.height)) continue;
    draw_darkest_path(photo(area), map(area));
  }
  std::vector<Crack> cracks = decode_map(map, kLenient);
  for (Crack& crack : cracks) {
    uchar best = 0;
    for (const Branch& branch : crack.branches) {
      for (const cv::Point point : branch.points)
        best = std::max(best, frame.contains(point) ? confidence(point) : best);
    }
    crack.confidence = static_cast<float>(best) / 255;
  }
  std::erase_if(cracks, [](const Crack& crack) { return crack.confidence == 0; });
  return cracks;
}

}  // namespace hairline
