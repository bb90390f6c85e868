#include "survey/assess.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "camera/geo.h"
#include "camera/scale_sources.h"
#include "core/parallel.h"
#include "core/text.h"

namespace hairline {
namespace {

void mark(SurveyPhoto& photo, Status status, std::string reason) {
  photo.status = std::max(photo.status, status);
  photo.reasons.push_back(std::move(reason));
}

bool names(const KnownLength& known, const SurveyPhoto& photo) {
  return ("/" + photo.file.name).ends_with("/" + known.photo) || photo.file.path == known.photo;
}

std::optional<KnownLength> known_length_of(const SurveyPhoto& photo, const ScaleSettings& settings) {
  for (const KnownLength& known : settings.known_lengths) {
    if (!names(known, photo)) continue;
    const cv::Rect2d frame({}, cv::Size2d(photo.result.size + cv::Size(1, 1)));
    if (!frame.contains(known.from) || !frame.contains(known.to)) {
      throw UsageError("a known length's point is outside {}, which is {} x {} pixels", photo.file.name,
                       photo.result.size.width, photo.result.size.height);
    }
    return known;
  }
  return std::nullopt;
}

/// The pattern of a marker is not damage.
bool lies_on_marker(const MeasuredCrack& crack, const std::vector<Polyline>& markers) {
  return std::ranges::any_of(markers, [&](const Polyline& corners) {
    const double margin = cv::norm(corners[0] - corners[1]) / 10;
    return std::ranges::all_of(crack.branches, [&](const std::vector<Station>& branch) {
      return std::ranges::all_of(
          branch, [&](const Station& s) { return cv::pointPolygonTest(corners, s.point, true) > -margin; });
    });
  });
}

SurveyCrack assess_crack(const Survey& survey, size_t photo_index, size_t index) {
  const SurveyPhoto& photo = survey.photos[photo_index];
  const MeasuredCrack& shape = photo.result.cracks[index];
  SurveyCrack crack{.photo = photo_index, .index = index, .px = dimensions_in_pixels(shape)};
  if (!survey.detector_fingerprint.empty()) crack.confidence = shape.confidence;
  if (!crack.px.width) crack.notes.emplace_back("no dark opening to measure; the width is an upper bound");
  if (!quality_faults(photo.result.quality).empty()) crack.notes.emplace_back("from a low-quality photo");
  if (!photo.scale) return crack;
  crack.mm = dimensions_in_mm(shape, *photo.scale);
  if (!crack.mm) {
    crack.notes.emplace_back("seen too obliquely to measure in millimetres");
    return crack;
  }
  crack.grade = grade(*crack.mm, survey.element_of(photo).standards);
  const auto point = photo.scale->point_in_camera(crack.mm->widest_at);
  const Metadata& metadata = photo.metadata;
  if (point && metadata.position && metadata.attitude && metadata.orientation == 1) {
    crack.position = locate(*metadata.position, *metadata.attitude, *point / 1000);
  }
  return crack;
}

}  // namespace

void screen_photos(Survey& survey, bool paper_rule) {
  std::map<std::pair<size_t, std::string>, std::string> first_with_content;
  std::vector<SurveyPhoto*> kept;
  std::vector<Quality> qualities;
  for (SurveyPhoto& photo : survey.photos) {
    if (photo.status == Status::kUnreadable) continue;
    const auto [first, is_first] = first_with_content.try_emplace({photo.element, photo.key}, photo.file.name);
    if (photo.metadata.thermal) {
      mark(photo, Status::kSkipped, "a thermal frame, which cannot show cracks");
    } else if (!is_first) {
      mark(photo, Status::kSkipped, "the same file as " + first->second);
    } else {
      for (const std::string& fault : quality_faults(photo.result.quality)) mark(photo, Status::kLowQuality, fault);
      kept.push_back(&photo);
      qualities.push_back(photo.result.quality);
    }
  }
  const std::vector<bool> fails = fails_paper_rule(qualities);
  for (size_t i = 0; paper_rule && i < kept.size(); ++i) {
    kept[i]->dropped = fails[i];
    if (fails[i])
      mark(*kept[i], Status::kSkipped, "no sharper than the flight's mean, with more than its mean entropy");
  }
}

void check_known_lengths(const Survey& survey) {
  for (const Element& element : survey.site.elements) {
    for (const KnownLength& known : element.scale.known_lengths) {
      const auto matches =
          std::ranges::count_if(survey.photos, [&](const SurveyPhoto& photo) { return names(known, photo); });
      if (matches == 1) continue;
      throw UsageError("the known length's photo '{}' matches {}; give its path inside the input folder", known.photo,
                       count_of(matches, "photo"));
    }
  }
}

void scale_photos(Survey& survey, const std::vector<KnownCamera>& cameras) {
  for (SurveyPhoto& photo : survey.photos) {
    if (photo.status == Status::kUnreadable) continue;
    const Element& element = survey.element_of(photo);
    const cv::Size size = photo.result.size;
    auto [scale, notes] =
        find_scale(element.scale, {.size = size,
                                   .metadata = photo.metadata,
                                   .camera = find_camera(photo.metadata, size, element.calibration, cameras),
                                   .markers = photo.markers,
                                   .known_length = known_length_of(photo, element.scale)});
    if (scale) photo.mm_per_px = scale->mm_per_px(scale->camera.centre);
    photo.scale = std::move(scale);
    if (!photo.inspected()) continue;
    if (const auto coarsest = photo.scale ? photo.scale->coarsest_mm_per_px() : std::nullopt) {
      photo.doubtful_scale = !notes.empty();
      photo.min_width_mm = *coarsest * min_width_px(photo.result.quality);
      if (const double limit = first_limit_mm(element.standards); *photo.min_width_mm > limit * (1 + 1e-6)) {
        mark(photo, Status::kTooCoarse,
             std::format("shows cracks from {:.3g} mm, but the first limit is {:.3g} mm", *photo.min_width_mm, limit));
      }
    } else {
      notes.emplace_back("no scale");
    }
    photo.reasons.insert(photo.reasons.end(), notes.begin(), notes.end());
  }
}

void grade_cracks(Survey& survey) {
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    SurveyPhoto& photo = survey.photos[i];
    for (size_t index = 0; photo.inspected() && index < photo.result.cracks.size(); ++index) {
      if (lies_on_marker(photo.result.cracks[index], photo.markers)) continue;
      survey.cracks.push_back({.photo = i, .index = index});
      ++photo.crack_count;
    }
  }
  parallel_for(survey.cracks.size(), [&](size_t i) {
    survey.cracks[i] = assess_crack(survey, survey.cracks[i].photo, survey.cracks[i].index);
    survey.cracks[i].id = i + 1;
  });
}

}  // namespace hairline
