#include "report/page_data.h"

#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "media/photo.h"
#include "report/mosaic.h"
#include "report/pictures.h"
#include "report/review_json.h"
#include "report/survey_json.h"
#include "report/tables.h"
#include "survey/coverage.h"
#include "survey/track.h"

namespace hairline {
namespace {

/// Rows as lists under one header, at a third of the size of objects.
void append_row(Json& table, const Json& row) {
  Json values = Json::array();
  for (const auto& item : row.items()) {
    if (table["rows"].empty()) table["columns"].push_back(item.key());
    values.push_back(item.value());
  }
  table["rows"].push_back(std::move(values));
}

/// A crack's width along its branches, laid end to end, and how far along its widest stretch is.
Json profile_json(const SurveyCrack& crack) {
  Json profile = {{"lines", Json::array()}, {"widest", 0}};
  double along = 0;
  for (const SampleLine& line : crack.lines) {
    Json& points = profile["lines"].emplace_back(Json::array());
    for (const Sample& sample : line) {
      along += crack.metric() ? sample.step : sample.step_px;
      const double width = crack.metric() ? sample.width : sample.width / sample.unit;
      points.push_back({rounded(along, 1), width > 0 ? Json(rounded(width, 3)) : Json()});
      if (sample.place == crack.size.widest.place) profile["widest"] = rounded(along, 1);
    }
  }
  return profile;
}

Json photo_entry(const Survey& survey, size_t index, const std::map<size_t, const SurveyCrack*>& cracks,
                 Assets& assets) {
  const SurveyPhoto& photo = survey.photos[index];
  Json data = {{"tile", kDetailTilePx},
               {"tiles", Json::array()},
               {"cracks", Json::object()},
               {"profiles", Json::object()},
               {"courses", Json::object()}};
  for (const cv::Point tile : photo.result.detail_tiles) data["tiles"].push_back({tile.x, tile.y});
  for (const auto& [number, crack] : cracks) {
    const std::string id = std::to_string(number);
    if (crack->photo() == index) {
      data["profiles"][id] = profile_json(*crack);
      data["courses"][id] = course_json(course_of(survey, *crack));
    }
    for (const Sighting sighting : crack->sightings) {
      if (sighting.photo != index) continue;
      for (const auto& branch : survey.shape_of(sighting).branches)
        data["cracks"][id].push_back(polyline_json(centreline(branch)));
    }
  }
  for (const std::string& key : {photo.key, photo.picture_key()}) {
    for (const fs::path& file : picture_files(assets.folder(), key, photo.result.detail_tiles)) assets.keep(file);
  }
  Json row = photo_row(survey, photo);
  row.update({{"picture", photo.picture_key() + ".jpg"},
              {"fingerprint", photo.fingerprint},
              {"path", fs::weakly_canonical(fs::absolute(photo.file.path)).string()},
              {"script", photo.was_read() ? assets.add_script(data) : ""},
              {"width", photo.result.size.width},
              {"height", photo.result.size.height},
              {"element_index", photo.element},
              {"retake", photo.status == Status::kSkipped ? photo.dropped : photo.status != Status::kOk}});
  return row;
}

/// What the viewer needs to show a flat face as it shows a photo.
Json map_entry(const Survey& survey, size_t index, Assets& assets) {
  const Face& face = survey.faces[index];
  if (face.coverage.empty()) return Json::object();
  const cv::Mat3b mosaic = draw_mosaic(survey, face, assets.folder());
  const double zoom = mosaic.cols / face.size.width;
  Json data = {{"tiles", Json::array()}, {"cracks", Json::object()}};
  for (const size_t photo : face.photos) {
    const cv::Rect2d box = footprint(*survey.photos[photo].placement);
    const cv::Point middle = (box.tl() + box.br()) / 2 * zoom;
    data["middles"].push_back({photo, middle.x, middle.y});
  }
  for (const SurveyCrack& crack : survey.cracks) {
    for (size_t i = 0; crack.face == index && i < crack.lines.size(); ++i) {
      Polyline points;
      for (const Sample& sample : crack.lines[i])
        points.emplace_back(sample.place[0] * zoom - 0.5, sample.place[1] * zoom - 0.5);
      cv::approxPolyDP(Polyline(points), points, 0.4, false);
      data["cracks"][std::to_string(crack.id)].push_back(polyline_json(points));
    }
  }
  return {{"picture", assets.add(encode_image(mosaic, ".jpg", 80), ".jpg")},
          {"script", assets.add_script(data)},
          {"width", mosaic.cols},
          {"height", mosaic.rows},
          {"mm_per_px", face.scale_source.empty() ? Json() : Json(1 / zoom)}};
}

Json crack_entry(const Survey& survey, const SurveyCrack& crack) {
  Json row = crack_row(survey, crack);
  row.update({{"photo_index", crack.photo()},
              {"key", fingerprint(to_text(course_json(course_of(survey, crack)))).substr(0, 12)},
              {"partly_drawn", crack.review.partly_drawn},
              {"gauged", crack.review.gauge_mm.has_value()},
              {"overruled", !crack.review.state.empty()},
              {"width_max_px",
               crack.size.width_max ? Json(rounded(*crack.size.width_max / crack.size.widest.unit, 2)) : Json()},
              {"spacing_mm", rounded(crack.spacing_mm, 0)},
              {"severity", crack.grade ? Json(crack.grade->severity) : Json()},
              {"states", crack.grade ? Json(crack.grade->states) : Json::array()}});
  if (const auto width = crack.width_max_mm()) {  // Rounded twice, these could differ from the state's reason.
    row.update({{"width_max_mm", rounded(*width, 7)}, {"width_uncertainty_mm", rounded(crack.uncertainty(), 7)}});
  }
  return row;
}

Json units_json(const UnitSystem& units) {
  const auto entry = [](const Unit& unit) {
    return Json{{"name", unit.name}, {"size", unit.size}, {"decimals", unit.decimals}};
  };
  return {{"width", entry(units.width)},
          {"length", entry(units.length)},
          {"extent", entry(units.extent)},
          {"area", entry(units.area)}};
}

}  // namespace

Json page_data(const Survey& survey, Assets& assets) {
  const Json empty = {{"columns", Json::array()}, {"rows", Json::array()}};
  Json data = {{"elements", elements_json(survey)},
               {"quantities", element_rows(survey)},
               {"units", units_json(survey.units)},
               {"draft", survey.draft_reason()},
               {"review", review_json(survey.review.value_or(Review()), true)},
               {"photos", empty},
               {"cracks", empty}};
  std::vector<std::map<size_t, const SurveyCrack*>> cracks_of(survey.photos.size());
  for (const auto* cracks : {&survey.cracks, &survey.rejected}) {
    std::vector<Json> rows(cracks->size());
    parallel_for(rows.size(), [&](size_t i) { rows[i] = crack_entry(survey, (*cracks)[i]); });
    for (const Json& row : rows) append_row(data["cracks"], row);
    for (const SurveyCrack& crack : *cracks) {
      for (const Sighting sighting : crack.sightings) cracks_of[sighting.photo][crack.id] = &crack;
      cracks_of[crack.photo()][crack.id] = &crack;
    }
  }
  std::vector<Json> photos(survey.photos.size());
  parallel_for(photos.size(), [&](size_t i) { photos[i] = photo_entry(survey, i, cracks_of[i], assets); });
  for (const Json& row : photos) append_row(data["photos"], row);
  std::vector<Json> faces = face_rows(survey);
  parallel_for(faces.size(), [&](size_t i) { faces[i].update(map_entry(survey, i, assets)); });
  data["faces"] = faces;
  return data;
}

}  // namespace hairline
