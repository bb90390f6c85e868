#include "survey/picture_comparer.h"

#include <opencv2/imgproc.hpp>

#include "core/statistics.h"
#include "imaging/sample.h"
#include "measure/widening.h"

namespace hairline {
namespace {

/// The mean grey along a line, at each whole step to its side.
std::vector<float> mean_profile(const Patch& patch, const Polyline& line, cv::Point2f step, int steps) {
  std::vector<float> profile(2 * steps + 1);
  for (const cv::Point2f point : line) {
    for (int i = -steps; i <= steps; ++i)
      profile[i + steps] += grey_at(patch.pixels, point + step * i - cv::Point2f(patch.corner));
  }
  return profile;
}

/// The largest area, in steps, by which a band of `half` steps to each side is darker than both of its flanks, among
/// the bands within `slack` of the middle. Blur keeps that area. With `sign` -1, by which it is lighter.
float dip_area(const std::vector<float>& profile, int half, int slack, float sign) {
  const int middle = static_cast<int>(profile.size()) / 2;
  float largest = 0;
  for (int centre = middle - slack; centre <= middle + slack; ++centre) {
    const auto flank = [&](int side) {
      return sign * (profile[centre + side * (half + 1)] + profile[centre + side * (half + 2)]) / 2;
    };
    const float level = std::min(flank(-1), flank(1));
    float area = 0;
    for (int i = centre - half; i <= centre + half; ++i) area += level - sign * profile[i];
    largest = std::max(largest, area / (std::abs(level) + 1));
  }
  return largest;
}

/// The median width of a stretch in pixels, if any of it was measured.
std::optional<double> width_px_of(const FiledLine& line, size_t first, size_t last) {
  std::vector<float> widths;
  for (size_t i = first; i <= last; ++i) {
    if (line.widths[i] > 0) widths.push_back(line.widths[i]);
  }
  return widths.empty() ? std::nullopt : std::optional(median(widths) / line.pixel_size);
}

Polyline pixels_of(const FiledLine& line, size_t first, size_t last) {
  return {line.pixels.begin() + static_cast<std::ptrdiff_t>(first),
          line.pixels.begin() + static_cast<std::ptrdiff_t>(last + 1)};
}

cv::Rect around(const Polyline& line, double margin) {
  const int whole = cvCeil(margin) + 2;
  return cv::boundingRect(line) + cv::Size(2 * whole, 2 * whole) - cv::Point(whole, whole);
}

}  // namespace

float softness(const FiledPhoto& photo) { return static_cast<float>(min_width_px(photo.quality) / kMinWidthPx); }

PictureComparer::PictureComparer(const Sheets& own, const Sheets& other, const Warps& warps, PatchSource own_patches,
                                 PatchSource other_patches)
    : own_(own),
      other_(other),
      warps_(warps),
      own_patches_(std::move(own_patches)),
      other_patches_(std::move(other_patches)) {}

std::optional<std::pair<LocalWarp, SheetView>> PictureComparer::best_view(size_t photo, cv::Point2f pixel) const {
  const auto place = own_.place_of(photo, pixel);
  std::optional<std::pair<LocalWarp, SheetView>> best;
  double finest = INFINITY;
  for (const Warp& warp : warps_[own_.sheet_of(photo)]) {
    const auto local = place ? warp.near(*place) : std::nullopt;
    const auto view = local ? other_.best_view(local->sheet, (*local)(*place)) : std::nullopt;
    if (!view) continue;
    const double offer = view->finest / extremes(local->stretch_at(*place)).shortest;
    if (!best || offer < finest) best = {*local, *view};
    finest = std::min(finest, offer);
  }
  return best;
}

Viewpoint PictureComparer::viewpoint(size_t photo, cv::Point2f pixel) const {
  constexpr float kStepPx = 30;
  const auto best = best_view(photo, pixel);
  const Polyline from = {pixel, pixel + cv::Point2f(kStepPx, 0), pixel + cv::Point2f(0, kStepPx)};
  Polyline to;
  for (const cv::Point2f point : from) {
    const auto place = best ? own_.place_of(photo, point) : std::nullopt;
    const auto there = place ? other_.pixel_of(best->second.photo, best->first(*place)) : std::nullopt;
    if (!there) return {.photo = photo, .pixel = pixel};
    to.push_back(*there);
  }
  return {.photo = photo,
          .pixel = pixel,
          .other_photo = best->second.photo,
          .other_from_own = cv::getAffineTransform(from, to)};
}

Stretch PictureComparer::examine_stretch(const FiledCrack& crack, const FiledLine& line, size_t first, size_t last,
                                         double darkness) const {
  // A detector drops faint stretches at random. The line was there if it has a third of the `darkness`
  // that the rest of its crack has in the other survey.
  constexpr float kPresentShare = 0.35F;
  constexpr float kLeastAreaPx = 0.08F;
  const cv::Point2f middle = line.pixels[(first + last) / 2];
  Stretch stretch{.view = viewpoint(line.photo, middle), .pixels = pixels_of(line, first, last)};
  if (!stretch.view.other_photo) return stretch;

  const SheetView view = best_view(line.photo, middle)->second;
  const cv::Matx23d& affine = stretch.view.other_from_own;
  const cv::Matx22d linear = affine.get_minor<2, 2>(0, 0);
  const cv::Point2f along = tangent(stretch.pixels, stretch.pixels.size() / 2, INFINITY);
  const double zoom = mm_across(linear, along);
  const double width_px = std::max(
      kMinWidthPx, std::max(width_px_of(line, first, last).value_or(0), crack.width.value_or(0) / line.pixel_size));
  if (view.finest / view.pixel_size > 1.1 * width_px * zoom) return stretch;

  Polyline there;
  cv::transform(stretch.pixels, there, affine);
  const FiledPhoto& other_photo = other_.survey().photos[view.photo];
  const int slack = slack_at(stretch.view);
  const Patch own = own_patches_(own_.survey().photos[line.photo], around(stretch.pixels, 3 * width_px + 24));
  const Patch other =
      other_patches_(other_photo, around(there, (3 * width_px + 24 + slack) * extremes(linear).longest));
  if (own.pixels.empty() || other.pixels.empty()) return stretch;
  const double coarsest = std::max({1., 1. * own.reduction, other.reduction / zoom * softness(other_photo)});
  const int half = cvCeil(0.7 * width_px + 1.5 * coarsest);
  const cv::Point2f step = perpendicular(along);
  const std::vector<float> here = mean_profile(own, stretch.pixels, step, half + 3);
  const float sign = dip_area(here, half, 1, 1) >= dip_area(here, half, 1, -1) ? 1 : -1;
  const float area = dip_area(here, half, 1, sign);
  const std::vector<float> then =
      mean_profile(other, there, cv::Point2d(linear * cv::Vec2d(step.x, step.y)), half + 2 + slack);
  stretch.finding = area < kLeastAreaPx                                                   ? Stretch::kUnseen
                    : dip_area(then, half, slack, sign) > kPresentShare * darkness * area ? Stretch::kPresent
                                                                                          : Stretch::kAbsent;
  // What lies off its face's plane may not be where the plane's warp says.
  if (stretch.finding == Stretch::kAbsent && !crack.on_face && own_.is_flat(line.photo))
    stretch.finding = Stretch::kUnseen;
  return stretch;
}

int PictureComparer::slack_at(const Viewpoint& view) const {
  const auto [local, there] = *best_view(view.photo, view.pixel);
  return cvCeil(2 + local.error / there.pixel_size / extremes(view.other_from_own.get_minor<2, 2>(0, 0)).shortest);
}

std::optional<WidthPair> PictureComparer::compare_stretch(const FiledCrack& crack, const FiledLine& line, size_t first,
                                                          size_t last) const {
  const Viewpoint view = viewpoint(line.photo, line.pixels[(first + last) / 2]);
  const auto width_px = width_px_of(line, first, last);
  if (!view.other_photo || !width_px || std::isinf(best_view(view.photo, view.pixel)->second.finest))
    return std::nullopt;
  const FiledPhoto& photo = own_.survey().photos[line.photo];
  const FiledPhoto& other_photo = other_.survey().photos[*view.other_photo];
  Polyline pixels = pixels_of(line, first, last);
  const double other_pixel =
      1 / mm_across(view.other_from_own.get_minor<2, 2>(0, 0), tangent(pixels, pixels.size() / 2, INFINITY));
  const double width = std::max(*width_px, crack.width.value_or(0) / line.pixel_size);
  const double coarsest = std::max(1., other_pixel);
  const Patch own = own_patches_(photo, around({view.pixel}, (20 + 36 * coarsest) + width));
  if (own.pixels.empty()) return std::nullopt;
  PicturePair pictures{.first = own.pixels, .coarsest = coarsest};
  const cv::Matx23d other_from_patch =
      view.other_from_own * cv::Matx33d(1, 0, own.corner.x, 0, 1, own.corner.y, 0, 0, 1);
  std::tie(pictures.second, pictures.valid) =
      resample(other_patches_, other_photo, other_from_patch, own.pixels.size());
  for (cv::Point2f& pixel : pixels) pixel -= cv::Point2f(own.corner);
  const auto dips = compare_dips(pictures, pixels, width, slack_at(view));
  if (!dips) return std::nullopt;

  // A dip's breadth is its crack's width and its photo's blur, added as squares. The blur is known only roughly,
  // so it may speak for a widening but not against one.
  const auto [now, then, contrast] = *dips;
  const auto blur = [](const FiledPhoto& of, double pixel) {
    return 2 * CV_PI * std::pow(of.quality.blur_px * pixel, 2);
  };
  const double breadths = now.spread * now.spread - then.spread * then.spread +
                          std::max(0., blur(other_photo, other_pixel) - blur(photo, 1));
  const double opening = std::max(0.F, now.area - then.area);
  const double was =
      std::sqrt(std::max<double>(then.area * then.area, then.spread * then.spread - blur(other_photo, other_pixel)));
  const double unit = line.pixel_size;
  return WidthPair{
      .width = then.area * unit,
      .widening = (now.area - then.area) * unit,
      .spreading = breadths / (opening * (2 * was + opening) + 1e-6),
      .stain = (now.stain - then.stain) * unit,
      .lit = std::min<double>(was - then.area, std::max(0.F, now.area / now.spread * then.spread - then.area)) * unit,
      .darkness = then.area / now.area * contrast,
      .correction = std::abs(std::log(contrast)) * std::min<double>(std::max(now.area, then.area), 2 * coarsest) * unit,
      .own_pixel = softness(photo) * unit,
      .other_pixel = softness(other_photo) * other_pixel * unit,
      .view = view};
}

std::pair<cv::Mat3b, cv::Mat1b> resample(const PatchSource& patches, const FiledPhoto& photo,
                                         const cv::Matx23d& photo_from_grid, cv::Size grid) {
  Polyline corners;
  cv::transform(Polyline{{0, 0}, cv::Point(grid.width, 0), cv::Point(0, grid.height), cv::Point(grid)}, corners,
                photo_from_grid);
  const Patch patch = patches(photo, around(corners, 1));
  std::pair result(cv::Mat3b(grid, cv::Vec3b()), cv::Mat1b(grid, 0));
  if (patch.pixels.empty()) return result;
  const cv::Matx23d patch_from_grid = photo_from_grid - cv::Matx23d(0, 0, patch.corner.x, 0, 0, patch.corner.y);
  cv::warpAffine(patch.pixels, result.first, patch_from_grid, grid, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  cv::warpAffine(cv::Mat1b(patch.pixels.size(), 255), result.second, patch_from_grid, grid,
                 cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
  return result;
}

}  // namespace hairline
