#include "report/picture_reader.h"

#include <opencv2/imgproc.hpp>

#include "media/photo.h"
#include "report/pictures.h"

namespace hairline {

cv::Mat3b PictureReader::load(const fs::path& file) {
  constexpr size_t kKept = 16;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, file, [](const auto& entry) { return entry.first; });
    if (found != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, found);
      return found->second;
    }
  }
  if (!fs::exists(file)) throw Error("{} is missing; a survey's folder must be kept whole, with its assets", file);
  cv::Mat3b picture = read_photo(file);
  const std::scoped_lock lock(mutex_);
  recent_.emplace_front(file, picture);
  if (recent_.size() > kKept) recent_.pop_back();
  return picture;
}

cv::Mat3b PictureReader::preview(const FiledPhoto& photo) { return load(picture_files(assets_, photo.picture, {})[0]); }

Patch PictureReader::patch(const FiledPhoto& photo, cv::Rect area) {
  area &= cv::Rect({}, photo.size);
  if (area.empty()) return {};
  const int factor = preview_factor(photo.size);
  const double shrink = 1. / factor;
  Patch patch{.corner = area.tl()};
  const cv::Matx23d preview_from_patch(shrink, 0, (area.x + 0.5) * shrink - 0.5, 0, shrink,
                                       (area.y + 0.5) * shrink - 0.5);
  cv::warpAffine(preview(photo), patch.pixels, preview_from_patch, area.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  int sharp = 0;
  const cv::Size side(kDetailTilePx, kDetailTilePx);
  for (int i = 0; i < std::ssize(photo.detail_tiles); ++i) {
    const cv::Point corner = photo.detail_tiles[i] * kDetailTilePx;
    const cv::Rect shared = cv::Rect(corner, side) & area;
    if (shared.empty()) continue;
    const cv::Mat3b sheet = load(picture_files(assets_, photo.picture, photo.detail_tiles)[1]);
    const int columns = std::max(1, sheet.cols / kDetailTilePx);
    const cv::Rect packed = shared - corner + cv::Point(i % columns, i / columns) * kDetailTilePx;
    if ((packed & cv::Rect({}, sheet.size())) != packed) continue;
    sheet(packed).copyTo(patch.pixels(shared - area.tl()));
    sharp += shared.area();
  }
  patch.reduction = sharp == area.area() ? 1 : factor;
  return patch;
}

}  // namespace hairline
