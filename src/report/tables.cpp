#include "report/tables.h"

#include "core/json.h"
#include "core/statistics.h"
#include "core/text.h"
#include "report/csv.h"

namespace hairline {

Json crack_row(const Survey& survey, const SurveyCrack& crack) {
  const SurveyPhoto& photo = survey.photos[crack.photo()];
  const Dimensions& size = crack.size;
  const std::optional<Grade>& grade = crack.grade;
  const auto mm = [&](std::optional<double> value, int decimals) {
    return crack.metric() ? rounded(value, decimals) : Json();
  };
  const bool mapped = crack.face && survey.faces[*crack.face].kind == FaceKind::kFlat;
  std::vector<std::string> notes = crack.review.notes;
  notes.insert(notes.end(), crack.notes.begin(), crack.notes.end());
  const std::optional<double> width_max = crack.width_max_mm();
  const auto uncertainty = width_max && !crack.review.gauge_mm ? std::optional(crack.uncertainty()) : std::nullopt;
  Json row = {{"id", crack.id},
              {"element", text_or_null(survey.element_of(photo).name)},
              {"face", crack.face ? Json(survey.faces[*crack.face].name) : Json()},
              {"photo", photo.file.name},
              {"views", crack.views},
              {"x_px", rounded(size.widest.pixel.x, 1)},
              {"y_px", rounded(size.widest.pixel.y, 1)},
              {"face_x_mm", mapped ? mm(size.widest.place[0], 1) : Json()},
              {"face_y_mm", mapped ? mm(size.widest.place[1], 1) : Json()},
              {"latitude", crack.position ? Json(rounded(crack.position->latitude, 7)) : Json()},
              {"longitude", crack.position ? Json(rounded(crack.position->longitude, 7)) : Json()},
              {"length_px", rounded(size.length_px, 1)},
              {"length_mm", mm(size.length, 1)},
              {"width_px", rounded(size.width_px, 2)},
              {"width_mm", mm(size.width, 3)},
              {"width_max_mm", rounded(width_max, 3)},
              {"width_uncertainty_mm", rounded(uncertainty, 3)},
              {"orientation_deg", std::lround(size.orientation_deg) % 180},
              {"standard", grade ? Json(grade->standard) : Json()},
              {"state", grade ? Json(grade->state) : Json()},
              {"state_uncertain", grade ? Json(grade->uncertain) : Json()},
              {"state_reason", grade ? Json(grade->reason) : Json()},
              {"scale_source", text_or_null(crack.scale_source)},
              {"confidence", rounded(crack.confidence, 2)},
              {"review", text_or_null(kVerdictNames.at(static_cast<size_t>(crack.review.verdict)))},
              {"note", text_or_null(join(notes, "; "))}};
  if (const UnitSystem& units = survey.units; units.is_us()) {
    const auto inches = [&](std::optional<double> value) {
      return value ? Json(rounded(units.width.of(*value), 4)) : Json();
    };
    row.update({{"length_ft", mm(units.length.of(size.length), 3)},
                {"width_in", crack.metric() ? inches(size.width) : Json()},
                {"width_max_in", inches(width_max)},
                {"width_uncertainty_in", inches(uncertainty)}});
  }
  return row;
}

std::vector<Json> face_rows(const Survey& survey) {
  std::vector<std::vector<const SurveyCrack*>> cracks(survey.faces.size());
  for (const SurveyCrack& crack : survey.cracks) {
    if (crack.face) cracks[*crack.face].push_back(&crack);
  }
  std::vector<Json> rows;
  for (const Face& face : survey.faces) {
    constexpr std::array kKinds = {"flat", "not flat", "reconstructed"};
    double length_m = 0;
    std::vector<double> spacings;
    for (const SurveyCrack* crack : cracks[rows.size()]) {
      length_m += crack->size.length / 1000;
      if (crack->spacing_mm) spacings.push_back(*crack->spacing_mm);
    }
    const bool metric = !face.scale_source.empty();
    const bool has_area = metric && face.kind == FaceKind::kFlat;
    rows.push_back({{"face", face.name},
                    {"element", text_or_null(survey.element_of(survey.photos[face.photos[0]]).name)},
                    {"kind", kKinds.at(static_cast<size_t>(face.kind))},
                    {"photos", face.photos.size()},
                    {"scale_source", text_or_null(face.scale_source)},
                    {"cracks", face.kind == FaceKind::kNotFlat ? Json() : Json(cracks[rows.size()].size())},
                    {"length_m", metric ? Json(rounded(length_m, 3)) : Json()},
                    {"covered_m2", has_area ? Json(rounded(face.covered_area / 1e6, 4)) : Json()},
                    {"gaps_m2", has_area ? Json(rounded(face.gap_area / 1e6, 4)) : Json()},
                    {"density_m_per_m2",
                     has_area && face.covered_area > 0 ? Json(rounded(1e6 * length_m / face.covered_area, 3)) : Json()},
                    {"spacing_mm", spacings.empty() ? Json() : Json(rounded(median(spacings), 0))}});
  }
  return rows;
}

Json photo_row(const Survey& survey, const SurveyPhoto& photo) {
  const bool read = photo.was_read();
  return {{"photo", photo.file.name},
          {"status", to_string(photo.status)},
          {"reason", text_or_null(join(photo.reasons, "; "))},
          {"element", text_or_null(survey.element_of(photo).name)},
          {"face", photo.face ? Json(survey.faces[*photo.face].name) : Json()},
          {"sharpness", read ? Json(rounded(photo.result.quality.sharpness, 2)) : Json()},
          {"entropy", read ? Json(rounded(photo.result.quality.entropy, 3)) : Json()},
          {"mm_per_px", rounded(photo.mm_per_px, 5)},
          {"min_width_mm", rounded(photo.min_width_mm, 3)},
          {"cracks", photo.inspected() ? Json(photo.crack_count) : Json()}};
}

std::vector<Json> element_rows(const Survey& survey) {
  Json states = Json::object();
  for (const Quantities& counted : survey.quantities) {
    for (const Band& band : survey.site.elements[counted.element].standards[0].bands) states["state_" + band.state];
  }
  states["state_" + kStructuralReviewState];
  std::vector<Json> rows;
  for (const Quantities& counted : survey.quantities) {
    const Element& element = survey.site.elements[counted.element];
    const Measure measure = element.counting.measure;
    const Unit unit = measure == Measure::kArea     ? survey.units.area
                      : measure == Measure::kLength ? survey.units.extent
                                                    : Unit{"each", 1, 0};
    const auto amount = [&](std::optional<double> value) { return value ? Json(rounded(unit.of(*value), 3)) : Json(); };
    std::vector<std::string> standards;
    standards.reserve(element.standards.size());
    for (const Standard& standard : element.standards) standards.push_back(standard.name);
    Json& row = rows.emplace_back(Json{{"element", text_or_null(element.name)},
                                       {"standard", join(standards, " and ")},
                                       {"measure", kMeasureNames.at(static_cast<size_t>(measure))},
                                       {"unit", unit.name},
                                       {"total", amount(counted.total)}});
    row.update(states);
    for (const auto& [state, value] : counted.in_state) row["state_" + state] = amount(value);
    row.update({{"not_inspected", amount(counted.not_inspected)},
                {"worst_state", text_or_null(counted.worst_state)},
                {"note", text_or_null(join(counted.notes, "; "))}});
  }
  return rows;
}

std::string elements_csv(const Survey& survey) {
  const std::vector<Json> rows = element_rows(survey);
  std::string csv = csv_header(rows.at(0));
  for (const Json& row : rows) csv += csv_line(row);
  return csv;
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
