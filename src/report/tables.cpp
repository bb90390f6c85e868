#include "report/tables.h"

#include "core/json.h"
#include "core/text.h"
#include "report/csv.h"

namespace hairline {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

Json crack_row(const Survey& survey, const SurveyCrack& crack) {
  const SurveyPhoto& photo = survey.photos[crack.photo];
  const auto& [id, photo_index, index, px, mm, grade, position, confidence, notes] = crack;
  return {{"id", id},
          {"element", text_or_null(survey.element_of(photo).name)},
          {"face", nullptr},
          {"photo", photo.file.name},
          {"views", 1},
          {"x_px", rounded(crack.best().widest_at.x, 1)},
          {"y_px", rounded(crack.best().widest_at.y, 1)},
          {"face_x_mm", nullptr},
          {"face_y_mm", nullptr},
          {"latitude", position ? Json(rounded(position->latitude, 7)) : Json()},
          {"longitude", position ? Json(rounded(position->longitude, 7)) : Json()},
          {"length_px", rounded(px.length, 1)},
          {"length_mm", mm ? Json(rounded(mm->length, 1)) : Json()},
          {"width_px", rounded(px.width, 2)},
          {"width_mm", mm ? rounded(mm->width, 3) : Json()},
          {"width_max_mm", mm ? Json(rounded(mm->width_max, 3)) : Json()},
          {"width_uncertainty_mm", mm ? Json(rounded(mm->uncertainty, 3)) : Json()},
          {"orientation_deg", std::lround(crack.best().orientation_deg) % 180},
          {"standard", grade ? Json(grade->standard) : Json()},
          {"state", grade ? Json(grade->state) : Json()},
          {"state_uncertain", grade ? Json(grade->uncertain) : Json()},
          {"state_reason", grade ? Json(grade->reason) : Json()},
          {"scale_source", mm && photo.scale ? Json(photo.scale->source) : Json()},
          {"confidence", rounded(confidence, 2)},
          {"review", nullptr},
          {"note", text_or_null(join(notes, "; "))}};
}

Json photo_row(const Survey& survey, const SurveyPhoto& photo) {
  const bool read = photo.status != Status::kUnreadable;
  return {{"photo", photo.file.name},
          {"status", to_string(photo.status)},
          {"reason", text_or_null(join(photo.reasons, "; "))},
          {"element", text_or_null(survey.element_of(photo).name)},
          {"face", nullptr},
          {"sharpness", read ? Json(rounded(photo.result.quality.sharpness, 2)) : Json()},
          {"entropy", read ? Json(rounded(photo.result.quality.entropy, 3)) : Json()},
          {"mm_per_px", rounded(photo.mm_per_px, 5)},
          {"min_width_mm", rounded(photo.min_width_mm, 3)},
          {"cracks", photo.inspected() ? Json(photo.crack_count) : Json()}};
}

std::string cracks_csv(const Survey& survey) {
  std::string csv = csv_header(crack_row(survey, {}));
  for (const SurveyCrack& crack : survey.cracks) csv += csv_line(crack_row(survey, crack));
  return csv;
}

std::string photos_csv(const Survey& survey) {
  std::string csv = csv_header(photo_row(survey, {}));
  for (const SurveyPhoto& photo : survey.photos) csv += csv_line(photo_row(survey, photo));
  return csv;
}

}  // namespace hairline
