#include "survey/sheets.h"

#include <map>

namespace hairline {

Sheets::Sheets(const FiledSurvey& survey) : survey_(survey), photos_of_(survey.photos.size()) {
  std::map<std::string, size_t> first_of_face;
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    const FiledPhoto& photo = survey.photos[i];
    sheet_of_.push_back(photo.placement ? first_of_face.try_emplace(photo.face, i).first->second : i);
    boxes_.push_back(photo.placement ? footprint(*photo.placement) : cv::Rect2d({}, cv::Size2d(photo.size)));
    finders_.push_back(photo.placement ? std::optional(PixelFinder(*photo.placement)) : std::nullopt);
    if (photo.inspected) photos_of_[sheet_of_[i]].push_back(i);
  }
}

std::optional<cv::Point2f> Sheets::place_of(size_t photo, cv::Point2f pixel) const {
  const std::optional<Scale>& placement = survey_.photos[photo].placement;
  return placement ? std::optional<cv::Point2f>(placement->surface_at(pixel)) : pixel;
}

std::optional<cv::Point2f> Sheets::pixel_of(size_t photo, cv::Point2f place) const {
  return finders_[photo] ? (*finders_[photo])(place) : place;
}

double Sheets::pixel_size(size_t photo, cv::Point2f pixel) const {
  const std::optional<Scale>& placement = survey_.photos[photo].placement;
  const double mean = std::sqrt(boxes_[photo].area() / survey_.photos[photo].size.area());
  return placement ? placement->mm_per_px(pixel).value_or(mean) : 1;
}

std::optional<SheetView> Sheets::best_view(size_t sheet, cv::Point2f place) const {
  constexpr double kMarginPx = 6;
  constexpr double kRoomyPx = 60;  // Further from the edge, a view is no better.
  std::optional<SheetView> best;
  std::pair<bool, double> least;
  for (const size_t index : photos_of_[sheet]) {
    const auto pixel = boxes_[index].contains(place) ? pixel_of(index, place) : std::nullopt;
    if (!pixel) continue;
    const FiledPhoto& photo = survey_.photos[index];
    const cv::Point2f rest = cv::Point2f(cv::Point(photo.size)) - *pixel;
    const double inset = std::min({pixel->x, pixel->y, rest.x, rest.y});
    if (inset < kMarginPx) continue;
    const double size = pixel_size(index, *pixel);
    const double finest = size * min_width_px(photo.quality);
    const bool usable = usable_at(photo.quality, *pixel, photo.size);
    const std::pair cost(!usable, finest * (2 - std::min(1., inset / kRoomyPx)));
    if (best && cost >= least) continue;
    least = cost;
    best = {.photo = index, .pixel = *pixel, .pixel_size = size, .finest = usable ? finest : INFINITY};
  }
  return best;
}

}  // namespace hairline
