#include "report/survey_json.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "core/json.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"
#include "report/cover.h"
#include "report/review_json.h"
#include "report/summary.h"
#include "report/tables.h"
#include "survey/track.h"

namespace hairline {
namespace {

Json photo_json(const Survey& survey, const SurveyPhoto& photo) {
  Json entry = photo_row(survey, photo);
  entry["path"] = fs::weakly_canonical(fs::absolute(photo.file.path)).string();
  entry["fingerprint"] = photo.fingerprint;
  if (!photo.was_read()) return entry;
  const Metadata& metadata = photo.metadata;
  entry["width"] = photo.result.size.width;
  entry["height"] = photo.result.size.height;
  entry["blur_px"] = rounded(photo.result.quality.blur_px, 1);
  entry["saved"] = photo.key;
  entry["picture"] = photo.picture_key();
  entry["tiles"] = polyline_json({photo.result.detail_tiles.begin(), photo.result.detail_tiles.end()});
  std::string usable;
  for (const bool cell : photo.result.quality.usable) usable += cell ? '1' : '0';
  entry["usable"] = usable;
  if (const auto& placed = photo.placement) {
    const Camera& camera = placed->camera;
    entry["placement"] = {{"focal_px", {camera.focal.x, camera.focal.y}},
                          {"centre_px", {camera.centre.x, camera.centre.y}},
                          {"distortion", camera.distortion.val},
                          {"face_from_ray", placed->surface_from_ray.val}};
  }
  entry["camera"] = {{"make", metadata.make}, {"model", metadata.model}, {"taken", metadata.taken}};
  if (const auto& p = metadata.position) {
    entry["position"] = {
        {"latitude", p->latitude}, {"longitude", p->longitude}, {"altitude_m", rounded(p->altitude_m, 3)}};
  }
  if (const auto& a = metadata.attitude)
    entry["attitude_deg"] = {{"yaw", a->yaw_deg}, {"pitch", a->pitch_deg}, {"roll", a->roll_deg}};
  if (photo.camera)
    entry["camera"].update({{"focal_px", rounded(photo.camera->focal.x, 1)}, {"focal_source", photo.camera->source}});
  if (const Surface surface = photo.best_surface(); surface.metric()) {
    entry["scale"] = {{"source", surface.scale_source},
                      {"error", rounded(surface.error_at(cv::Point(photo.result.size / 2)), 4)}};
  }
  return entry;
}

/// A branch as one photo shows it, with the radius of a brush that would cover it.
Json sighting_json(const std::string& photo, const std::vector<Station>& branch) {
  constexpr double kTolerancePx = 0.6;
  Polyline corners;
  cv::approxPolyDP(centreline(branch), corners, kTolerancePx, false);
  return {{"photo", photo}, {"radius_px", rounded(brush_radius(branch), 1)}, {"points", polyline_json(corners)}};
}

Json crack_json(const Survey& survey, const SurveyCrack& crack) {
  Json entry = crack_row(survey, crack);
  entry["may_repeat"] = crack.may_repeat;
  entry["spacing_mm"] = rounded(crack.spacing_mm, 0);
  std::set<std::string> photos;
  for (const Sighting sighting : crack.sightings) photos.insert(survey.photos[sighting.photo].file.name);
  entry["photos"] = photos;
  if (const CrackReview& review = crack.review; review.gauge_mm || !review.state.empty() || !review.notes.empty())
    entry["decided"] = {{"gauge_mm", rounded(review.gauge_mm, 4)}, {"state", review.state}, {"notes", review.notes}};
  for (const SampleLine& line : crack.lines) {
    Polyline pixels;
    Json widths = Json::array();
    Json places = Json::array();
    std::vector<float> units;
    for (const Sample& sample : line) {
      pixels.push_back(sample.pixel);
      units.push_back(sample.unit);
      widths.push_back(sample.width > 0 ? Json(rounded(crack.metric() ? sample.width : sample.width / sample.unit, 3))
                                        : Json());
      const int decimals = crack.metric() ? 2 : 5;
      places.push_back(
          {rounded(sample.place[0], decimals), rounded(sample.place[1], decimals), rounded(sample.place[2], decimals)});
    }
    Json& branch =
        entry["branches"].emplace_back(Json{{"photo", survey.photos[line[0].photo].file.name},
                                            {"points", polyline_json(pixels)},
                                            {crack.metric() ? "widths_mm" : "widths_px", std::move(widths)}});
    if (crack.face) branch["on_face"] = std::move(places);
    if (crack.metric()) branch["mm_per_px"] = rounded(median(units), 5);
  }
  for (const Sighting sighting : crack.sightings) {
    for (const std::vector<Station>& branch : survey.shape_of(sighting).branches)
      entry["sightings"].push_back(sighting_json(survey.photos[sighting.photo].file.name, branch));
  }
  return entry;
}

}  // namespace

Json elements_json(const Survey& survey) {
  Json elements = Json::array();
  for (const Element& element : survey.site.elements) {
    Json standards = Json::array();
    for (const Standard& standard : element.standards) {
      Json states = Json::array();
      for (const Band& band : standard.bands) {
        Json& state = states.emplace_back(Json{{"state", band.state}});
        if (std::isfinite(band.limit_mm))
          state[band.includes_limit ? "up_to_mm" : "below_mm"] = rounded(band.limit_mm, 6);
        if (band.spaced_under_mm > 0) state["spaced_under_mm"] = rounded(band.spaced_under_mm, 6);
      }
      standards.push_back({{"name", standard.name},
                           {"title", standard.title},
                           {"source", standard.source},
                           {"version", standard.version},
                           {"states", states}});
    }
    elements.push_back({{"name", element.name}, {"standards", standards}});
  }
  return elements;
}

std::string survey_json(const Survey& survey) {
  Json head = {{"format_version", kSurveyFormatVersion},
               {"hairline", HAIRLINE_VERSION},
               {"structure", survey.site.cover.structure},
               {"date", inspection_date(survey)},
               {"inspector", survey.site.cover.inspector},
               {"temperature_c", rounded(survey.site.cover.temperature_c, 2)},
               {"units", survey.units.name},
               {"draft", !survey.draft_reason().empty()},
               {"detector", {{"name", survey.detector}, {"fingerprint", survey.detector_fingerprint}}},
               {"elements", elements_json(survey)},
               {"quantities", element_rows(survey)},
               {"faces", face_rows(survey)},
               {"review", survey.review ? review_json(*survey.review, true) : Json()}};
  for (const Statement& statement : summarise(survey)) head["summary"].push_back(statement.text);
  std::vector<std::string> photos(survey.photos.size());
  parallel_for(photos.size(), [&](size_t i) { photos[i] = to_text(photo_json(survey, survey.photos[i])); });
  const auto list = [&](const std::vector<SurveyCrack>& cracks) {
    std::vector<std::string> entries(cracks.size());
    parallel_for(entries.size(), [&](size_t i) { entries[i] = to_text(crack_json(survey, cracks[i])); });
    return join(entries, ",\n");
  };
  std::string text = to_text(head);
  text.pop_back();  // Entries are joined as text: as one tree, a large survey would take gigabytes.
  return text + ",\n\"photos\":[\n" + join(photos, ",\n") + "\n],\n\"cracks\":[\n" + list(survey.cracks) +
         "\n],\n\"rejected\":[\n" + list(survey.rejected) + "\n]}\n";
}

}  // namespace hairline
