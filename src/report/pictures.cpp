#include "report/pictures.h"

#include <opencv2/imgproc.hpp>

#include "media/photo.h"

namespace hairline {
namespace {

std::vector<cv::Point> tiles_near(const std::vector<MeasuredCrack>& cracks, cv::Size photo) {
  constexpr float kMarginPx = 80;
  cv::Mat1b wanted((photo + cv::Size(kDetailTilePx - 1, kDetailTilePx - 1)) / kDetailTilePx, 0);
  for (const MeasuredCrack& crack : cracks) {
    for (const std::vector<Station>& branch : crack.branches) {
      for (const Station& station : branch) {
        const cv::Point2f reach(kMarginPx + station.radius, kMarginPx + station.radius);
        const auto tile = [](cv::Point2f p) {
          return cv::Point(cvFloor(p.x / kDetailTilePx), cvFloor(p.y / kDetailTilePx));
        };
        cv::rectangle(wanted, tile(station.point - reach), tile(station.point + reach), 255, cv::FILLED);
      }
    }
  }
  std::vector<cv::Point> tiles;
  cv::findNonZero(wanted, tiles);
  return tiles;
}

cv::Mat3b pack(const cv::Mat3b& photo, const std::vector<cv::Point>& tiles) {
  const int count = static_cast<int>(tiles.size());
  const int columns = cvCeil(std::sqrt(count));
  const cv::Size tile(kDetailTilePx, kDetailTilePx);
  cv::Mat3b sheet(cv::Size(columns, (count + columns - 1) / columns) * kDetailTilePx, cv::Vec3b(128, 128, 128));
  for (int i = 0; i < count; ++i) {
    const cv::Mat3b part = photo(cv::Rect(tiles[i] * kDetailTilePx, tile) & cv::Rect({}, photo.size()));
    part.copyTo(sheet(cv::Rect(cv::Point(i % columns, i / columns) * kDetailTilePx, part.size())));
  }
  return sheet;
}

}  // namespace

int preview_factor(cv::Size photo) {
  constexpr int kMaxPreviewPx = 2048;
  int factor = 1;
  while (std::max(photo.width, photo.height) > factor * kMaxPreviewPx && factor < 256) factor *= 2;
  return factor;
}

std::vector<fs::path> picture_files(const fs::path& assets, const std::string& key,
                                    const std::vector<cv::Point>& tiles) {
  std::vector files{assets / (key + ".jpg")};
  if (!tiles.empty()) files.push_back(assets / (key + "-detail.jpg"));
  return files;
}

std::vector<cv::Point> write_pictures(const fs::path& assets, const std::string& key, const Pyramid& pyramid,
                                      const std::vector<MeasuredCrack>& cracks) {
  const cv::Mat3b& photo = pyramid.photo();
  const int factor = preview_factor(photo.size());
  std::vector<cv::Point> tiles = factor > 1 ? tiles_near(cracks, photo.size()) : std::vector<cv::Point>();
  const std::vector<fs::path> files = picture_files(assets, key, tiles);
  write_image(files[0], pyramid.shrunk(factor), factor > 1 ? 80 : 90);
  if (!tiles.empty()) write_image(files[1], pack(photo, tiles));
  return tiles;
}

}  // namespace hairline
