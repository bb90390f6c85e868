#include "survey/grade_cracks.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "core/text.h"
#include "measure/spacing.h"
#include "survey/coverage.h"

namespace hairline {
namespace {

/// Spacing needs a plane: a flat face, or a photo that could not be placed, taken by itself.
void space_cracks(Survey& survey) {
  std::map<std::pair<bool, size_t>, std::vector<SurveyCrack*>> planes;
  for (SurveyCrack& crack : survey.cracks) {
    const bool on_flat_face = crack.face && survey.faces[*crack.face].kind == FaceKind::kFlat;
    if (crack.metric() && (on_flat_face || !survey.photos[crack.photo()].face)) {
      planes[{on_flat_face, crack.face.value_or(crack.photo())}].push_back(&crack);
    }
  }
  for (const auto& [plane, cracks] : planes) {
    double reach_mm = 1000;
    for (const Standard& standard : survey.element_of(survey.photos[cracks[0]->photo()]).standards) {
      for (const Band& band : standard.bands) reach_mm = std::max(reach_mm, 1.25 * band.spaced_under_mm);
    }
    std::vector<const std::vector<SampleLine>*> shapes;
    for (const SurveyCrack* crack : cracks) shapes.push_back(&crack->lines);
    const auto spacings = find_spacings(shapes, reach_mm);
    for (size_t i = 0; i < cracks.size(); ++i) cracks[i]->spacing_mm = spacings[i];
  }
}

/// The other photos of its face that show most of a crack's place finely enough to have found it, and did not.
size_t count_misses(const Survey& survey, const SurveyCrack& crack, const std::vector<cv::Rect2d>& footprints) {
  if (!crack.face || survey.faces[*crack.face].kind != FaceKind::kFlat) return 0;
  const auto flat = [](const Sample& sample) { return cv::Point2d(sample.place[0], sample.place[1]); };
  const Sample& widest = crack.size.widest;
  const auto misses = [&](size_t index) {
    if (!footprints[index].contains(flat(widest)) || std::ranges::count(crack.sightings, index, &Sighting::photo) > 0)
      return false;
    const SurveyPhoto& photo = survey.photos[index];
    const PixelFinder pixel_of(*photo.placement);
    const auto pixel = pixel_of(flat(widest));
    const double finest = (pixel ? photo.placement->mm_per_px(*pixel) : std::nullopt).value_or(INFINITY) *
                          min_width_px(photo.result.quality);
    if (finest > std::max<double>(crack.size.width.value_or(0), 1.2 * widest.unit * kMinWidthPx)) return false;
    double shown = 0;
    for (const SampleLine& line : crack.lines) {
      for (const Sample& sample : line) {
        const auto at = pixel_of(flat(sample));
        shown += at && usable_at(photo.result.quality, *at, photo.result.size) ? sample.step : 0;
      }
    }
    return shown > 0.8 * crack.size.length;
  };
  return std::ranges::count_if(survey.faces[*crack.face].photos, misses);
}

void judge_confidence(const Survey& survey, SurveyCrack& crack, const std::vector<cv::Rect2d>& footprints) {
  if (crack.review.verdict == Verdict::kDrawn) return;
  const size_t misses = count_misses(survey, crack, footprints);
  if (misses > 0)
    crack.notes.push_back(std::format("not found in {} that should show it", count_of(misses, "other photo")));
  if (survey.detector_fingerprint.empty() && misses == 0) return;
  double sum = 0;
  double weight = 0;
  for (const Sighting sighting : crack.sightings) {
    for (const std::vector<Station>& branch : survey.shape_of(sighting).branches) {
      sum += static_cast<double>(branch.size()) * survey.shape_of(sighting).confidence;
      weight += static_cast<double>(branch.size());
    }
  }
  crack.confidence =
      sum / weight * static_cast<double>(crack.views + 1) / static_cast<double>(crack.views + 1 + misses);
}

std::optional<GeoPosition> position_of(const Survey& survey, const SurveyCrack& crack) {
  if (crack.face && survey.faces[*crack.face].georeference)
    return survey.faces[*crack.face].georeference->position_of(crack.size.widest.place);
  const SurveyPhoto& photo = survey.photos[crack.photo()];
  const std::optional<Scale>& scale = crack.face ? photo.placement : photo.own_scale;
  const Metadata& metadata = photo.metadata;
  if (!crack.metric() || !scale || !metadata.position || !metadata.attitude || metadata.orientation != 1)
    return std::nullopt;
  const auto point = scale->point_in_camera(crack.size.widest.pixel);
  return point ? std::optional(locate(*metadata.position, *metadata.attitude, *point / 1000)) : std::nullopt;
}

void grade_crack(const Survey& survey, SurveyCrack& crack) {
  const SurveyPhoto& photo = survey.photos[crack.photo()];
  const Dimensions& size = crack.size;
  if (crack.review.verdict == Verdict::kDrawn && !size.width) {
    // A drawn line has no thickness that could bound the width.
    crack.size.width_max.reset();
    if (!crack.review.gauge_mm) crack.notes.emplace_back("no dark opening to measure; it needs a gauge reading");
  }
  if (size.oblique_share > 0.1) {
    crack.notes.push_back(
        std::format("{:.0f} % of it is seen only from over {} degrees off square, which gives no width",
                    100 * size.oblique_share, kMaxOffSquareDeg));
  }
  const std::optional<double>& gauge_mm = crack.review.gauge_mm;
  if (size.width_max && !size.width && !gauge_mm)
    crack.notes.emplace_back("no dark opening to measure; the width is an upper bound");
  if (!quality_faults(photo.result.quality).empty()) crack.notes.emplace_back("from a low-quality photo");
  if (crack.metric()) {
    crack.scale_error =
        crack.face ? photo.on_face->error_at(size.widest.pixel) : photo.own_scale->error_at(size.widest.pixel);
  }
  if (gauge_mm) {
    crack.notes.push_back("width by gauge" + (crack.metric() && size.width
                                                  ? "; the photo gave " + survey.units.width.text(*size.width_max)
                                                  : ""));
  }
  const std::vector<Standard>& standards = survey.element_of(photo).standards;
  if (const auto width = crack.width_max_mm()) {
    crack.grade = grade({.width = *width,
                         .uncertainty = crack.uncertainty(),
                         .is_bound = !size.width && !gauge_mm,
                         .is_gauged = gauge_mm.has_value(),
                         .spacing = crack.spacing_mm,
                         .scale_error = crack.scale_error},
                        standards, survey.units);
  }
  if (!crack.review.state.empty()) crack.grade = overrule(crack.grade, crack.review.state, standards);
}

}  // namespace

void grade_cracks(Survey& survey) {
  space_cracks(survey);
  std::vector<cv::Rect2d> footprints;
  footprints.reserve(survey.photos.size());
  for (const SurveyPhoto& photo : survey.photos)
    footprints.push_back(photo.placement ? footprint(*photo.placement) : cv::Rect2d());
  parallel_for(survey.cracks.size(), [&](size_t i) {
    SurveyCrack& crack = survey.cracks[i];
    grade_crack(survey, crack);
    judge_confidence(survey, crack, footprints);
    crack.position = position_of(survey, crack);
  });
}

}  // namespace hairline
