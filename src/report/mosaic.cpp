#include "report/mosaic.h"

#include <mutex>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "core/statistics.h"
#include "imaging/sample.h"
#include "media/photo.h"
#include "report/pictures.h"
#include "survey/coverage.h"

namespace hairline {
namespace {

/// Mosaic pixels in a unit of the face: about a thousand across each photo, within what a browser shows easily.
double zoom_for(const Survey& survey, const Face& face) {
  constexpr double kMaxPixels = 1.6e7;
  constexpr double kMaxSide = 16000;
  std::vector<double> areas;
  areas.reserve(face.photos.size());
  for (const size_t photo : face.photos) areas.push_back(footprint(*survey.photos[photo].placement).area());
  return std::min({std::sqrt(1.2e6 / median(areas)), std::sqrt(kMaxPixels / face.size.area()),
                   kMaxSide / std::max(face.size.width, face.size.height)});
}

struct Patch {
  cv::Mat3b colours;
  cv::Mat1f merits;  ///< Below 0 outside the photo.
};

Patch project_photo(const SurveyPhoto& photo, const cv::Mat3b& preview, cv::Rect area, double zoom) {
  const PixelFinder pixel_of(*photo.placement);
  const cv::Size2f size = photo.result.size;
  const auto planes = interpolate_map(area.size(), [&](cv::Point2d pixel) {
    const cv::Point2f source =
        pixel_of((pixel + cv::Point2d(area.tl()) + cv::Point2d(0.5, 0.5)) / zoom).value_or(-cv::Point2f(size));
    const float inset =
        std::min(1 - std::abs(2 * source.x / size.width - 1), 1 - std::abs(2 * source.y / size.height - 1));
    const float weight = inset < 0.1F || usable_at(photo.result.quality, source, photo.result.size) ? 1 : 0.01F;
    const cv::Point2f in_preview = enlarged(source, static_cast<float>(preview.cols) / size.width);
    return cv::Vec3f(in_preview.x, in_preview.y, inset * weight);
  });
  Patch patch{.merits = planes[2]};
  cv::remap(preview, patch.colours, planes[0], planes[1], cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return patch;
}

}  // namespace

cv::Mat3b draw_mosaic(const Survey& survey, const Face& face, const fs::path& assets) {
  const double zoom = zoom_for(survey, face);
  cv::Mat3b mosaic(std::max(1, cvRound(face.size.height * zoom)), std::max(1, cvRound(face.size.width * zoom)),
                   cv::Vec3b(45, 39, 34));
  cv::Mat1f best(mosaic.size(), 0.F);
  std::mutex mutex;
  parallel_for(face.photos.size(), [&](size_t i) {
    const SurveyPhoto& photo = survey.photos[face.photos[i]];
    const cv::Rect2d box = footprint(*photo.placement);
    const cv::Rect area =
        cv::Rect(cv::Point(box.tl() * zoom), cv::Point(box.br() * zoom)) & cv::Rect({}, mosaic.size());
    if (area.empty()) return;
    cv::Mat3b preview = read_photo(picture_files(assets, photo.key, {})[0]);
    while (preview.size().area() > 3 * area.area() && std::min(preview.cols, preview.rows) > 1)
      preview = shrink(preview, 2);
    preview *=
        std::clamp(155 / (cv::mean(preview)[1] + 1), 0.7, 1.5);  // Evens out exposure, which would show as seams.
    const Patch patch = project_photo(photo, preview, area, zoom);
    const std::scoped_lock lock(mutex);
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0; x < area.width; ++x) {
        float& merit = best(area.y + y, area.x + x);
        cv::Vec3b& colour = mosaic(area.y + y, area.x + x);
        const cv::Vec3b offered = patch.colours(y, x);
        // Ties go by colour, so that the order in which photos arrive does not matter.
        if (patch.merits(y, x) < merit ||
            (patch.merits(y, x) == merit && std::ranges::lexicographical_compare(offered.val, colour.val)))
          continue;
        merit = patch.merits(y, x);
        colour = offered;
      }
    }
  });
  cv::Mat1b gaps;
  cv::resize(face.coverage == 128, gaps, mosaic.size(), 0, 0, cv::INTER_NEAREST);
  cv::Mat3b(mosaic * 0.55 + cv::Scalar(110, 20, 75)).copyTo(mosaic, gaps);
  return mosaic;
}

}  // namespace hairline
