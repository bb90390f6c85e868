#include "survey/photo_checks.h"

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>

#include "camera/scale_sources.h"
#include "core/text.h"
#include "survey/shots.h"

namespace hairline {
namespace {

bool names(const KnownLength& known, const SurveyPhoto& photo) {
  return ("/" + photo.file.name).ends_with("/" + known.photo) || photo.file.path == known.photo;
}

std::optional<KnownLength> known_length_of(const SurveyPhoto& photo, const ScaleSettings& settings) {
  if (photo.clicked_length) return photo.clicked_length;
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

/// DJI's older firmware says so only in the file's name.
bool is_thermal(const SurveyPhoto& photo) {
  const std::string name = lower_case(photo.file.path.stem().string());
  return photo.metadata.thermal ||
         (name.starts_with("dji_") && (name.ends_with("_t") || name.ends_with("_r") || name.ends_with("_thrm")));
}

bool by_gsd(const SurveyPhoto& photo) {
  return photo.inspected() && photo.own_scale && photo.own_scale->source == "gsd";
}

/// A pilot may hold the pixel size by zooming in from further away, or may not have thought of it.
void doubt_one_pixel_size_for_unusual_lenses(Survey& survey) {
  constexpr double kNotableRatio = 1.4;
  std::map<size_t, std::vector<SurveyPhoto*>> of_element;
  for (SurveyPhoto& photo : survey.photos) {
    if (by_gsd(photo) && photo.camera) of_element[photo.element].push_back(&photo);
  }
  const auto focal = [](const SurveyPhoto* photo) { return photo->camera->focal.x; };
  for (auto& [element, photos] : of_element) {
    std::ranges::sort(photos, {}, focal);
    const double usual = focal(photos[photos.size() / 2]);
    for (SurveyPhoto* photo : photos) {
      const double ratio = focal(photo) / usual;
      if (std::max(ratio, 1 / ratio) < kNotableRatio) continue;
      photo->scale_notes.push_back(
          std::format("scales disagree: one --gsd fits it and the other photos only if it was taken from {:.2g} times "
                      "their distance",
                      ratio));
    }
  }
}

void refuse_one_pixel_size_for_two_lenses(const Survey& survey) {
  for (const Shot& shot : find_shots(survey)) {
    const SurveyPhoto& wide = survey.photos[shot.wide];
    const SurveyPhoto& zoom = survey.photos[shot.zoom];
    if (!by_gsd(wide) || !by_gsd(zoom)) continue;
    throw UsageError(
        "one --gsd cannot hold for both {} and {}, the wide and zoom frames of a shot; give --distance, --marker or "
        "--known-length instead, or inspect one kind of frame",
        wide.file.name, zoom.file.name);
  }
}

}  // namespace

void screen_photos(Survey& survey, bool paper_rule) {
  std::map<std::pair<size_t, std::string>, std::string> first_with_content;
  std::vector<SurveyPhoto*> kept;
  std::vector<Quality> qualities;
  for (SurveyPhoto& photo : survey.photos) {
    if (!photo.was_read()) continue;
    const auto [first, is_first] = first_with_content.try_emplace({photo.element, photo.key}, photo.file.name);
    if (is_thermal(photo)) {
      photo.mark(Status::kSkipped, "a thermal frame, which cannot show cracks");
    } else if (!is_first) {
      photo.mark(Status::kSkipped, "the same file as " + first->second);
    } else {
      for (const std::string& fault : quality_faults(photo.result.quality)) photo.mark(Status::kLowQuality, fault);
      kept.push_back(&photo);
      qualities.push_back(photo.result.quality);
    }
  }
  const std::vector<bool> fails = fails_paper_rule(qualities);
  for (size_t i = 0; paper_rule && i < kept.size(); ++i) {
    kept[i]->dropped = fails[i];
    if (fails[i]) kept[i]->mark(Status::kSkipped, "no sharper than the flight's mean, with more than its mean entropy");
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

void find_own_scales(Survey& survey, const std::vector<KnownCamera>& cameras) {
  for (SurveyPhoto& photo : survey.photos) {
    if (!photo.was_read()) continue;
    const Element& element = survey.element_of(photo);
    const ScaleEvidence evidence{.size = photo.result.size,
                                 .metadata = photo.metadata,
                                 .camera = find_camera(photo.metadata, photo.result.size, element.calibration, cameras),
                                 .markers = photo.markers,
                                 .known_length = known_length_of(photo, element.scale)};
    PhotoScale found = find_scale(element.scale, evidence);
    photo.camera = evidence.camera.camera;
    photo.own_scale = std::move(found.scale);
    photo.scale_notes = std::move(found.notes);
  }
  refuse_one_pixel_size_for_two_lenses(survey);
  doubt_one_pixel_size_for_unusual_lenses(survey);
}

void rate_resolution(Survey& survey) {
  for (SurveyPhoto& photo : survey.photos) {
    if (!photo.was_read()) continue;
    const Surface surface = photo.best_surface();
    const cv::Size size = photo.result.size;
    const auto centre = surface.metric() ? surface.at(cv::Point2d(size.width - 1, size.height - 1) / 2) : std::nullopt;
    if (centre) photo.mm_per_px = std::sqrt(std::abs(cv::determinant(centre->stretch)));
    if (!photo.inspected()) continue;
    if (const auto coarsest = surface.metric() ? coarsest_pixel(surface, size) : std::nullopt) {
      photo.min_width_mm = *coarsest * min_width_px(photo.result.quality);
      if (const double limit = first_limit_mm(survey.element_of(photo).standards);
          *photo.min_width_mm > limit * (1 + 1e-6)) {
        const Unit& unit = survey.units.width;
        photo.mark(Status::kTooCoarse, std::format("shows cracks from {0:.3g} {2}, but the first limit is {1:.3g} {2}",
                                                   unit.of(*photo.min_width_mm), unit.of(limit), unit.name));
      }
    } else {
      photo.reasons.emplace_back("no scale");
    }
    photo.reasons.insert(photo.reasons.end(), photo.scale_notes.begin(), photo.scale_notes.end());
  }
}

}  // namespace hairline
