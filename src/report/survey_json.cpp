#include "report/survey_json.h"

#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "core/text.h"
#include "report/summary.h"
#include "report/tables.h"

namespace hairline {
namespace {

Json photo_json(const Survey& survey, const SurveyPhoto& photo) {
  Json entry = photo_row(survey, photo);
  entry["path"] = fs::weakly_canonical(fs::absolute(photo.file.path)).string();
  entry["fingerprint"] = photo.fingerprint;
  if (photo.status == Status::kUnreadable) return entry;
  const Metadata& metadata = photo.metadata;
  entry["width"] = photo.result.size.width;
  entry["height"] = photo.result.size.height;
  entry["blur_px"] = rounded(photo.result.quality.blur_px, 1);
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

Json crack_json(const Survey& survey, const SurveyCrack& crack) {
  Json entry = crack_row(survey, crack);
  entry["may_repeat"] = crack.may_repeat;
  entry["spacing_mm"] = rounded(crack.spacing_mm, 0);
  std::set<std::string> photos;
  for (const Sighting sighting : crack.sightings) photos.insert(survey.photos[sighting.photo].file.name);
  entry["photos"] = photos;
  for (const SampleLine& line : crack.lines) {
    Polyline pixels;
    Json widths = Json::array();
    Json places = Json::array();
    for (const Sample& sample : line) {
      pixels.push_back(sample.pixel);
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
      standards.push_back(
          {{"name", standard.name}, {"title", standard.title}, {"source", standard.source}, {"states", states}});
    }
    elements.push_back({{"name", element.name}, {"standards", standards}});
  }
  return elements;
}

std::string survey_json(const Survey& survey) {
  Json head = {{"format_version", kSurveyFormatVersion},
               {"hairline", HAIRLINE_VERSION},
               {"structure", survey.site.structure},
               {"detector", {{"name", survey.detector}, {"fingerprint", survey.detector_fingerprint}}},
               {"elements", elements_json(survey)},
               {"faces", face_rows(survey)}};
  for (const Statement& statement : summarise(survey)) head["summary"].push_back(statement.text);
  std::vector<std::string> photos(survey.photos.size());
  parallel_for(photos.size(), [&](size_t i) { photos[i] = to_text(photo_json(survey, survey.photos[i])); });
  std::vector<std::string> cracks(survey.cracks.size());
  parallel_for(cracks.size(), [&](size_t i) { cracks[i] = to_text(crack_json(survey, survey.cracks[i])); });
  std::string text = to_text(head);
  text.pop_back();  // Entries are joined as text: as one tree, a large survey would take gigabytes.
  return text + ",\n\"photos\":[\n" + join(photos, ",\n") + "\n],\n\"cracks\":[\n" + join(cracks, ",\n") + "\n]}\n";
}

std::vector<EarlierPhoto> read_survey_photos(const fs::path& file) {
  const auto all_but_cracks = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth != 1 || event != Json::parse_event_t::key || parsed != "cracks";
  };
  try {
    const Json survey = Json::parse(read_file(file), all_but_cracks);
    if (const int version = survey.at("format_version"); version > kSurveyFormatVersion) {
      throw Error("{} has survey format {}, and this Hairline reads up to {}; upgrade Hairline", file, version,
                  kSurveyFormatVersion);
    }
    std::vector<EarlierPhoto> photos;
    for (const Json& photo : survey.at("photos"))
      photos.push_back(
          {photo.at("path").get<std::string>(), photo.at("fingerprint"), photo.at("status") != "unreadable"});
    return photos;
  } catch (const Json::exception&) {
    throw Error("{} is damaged or not Hairline's; choose another folder, or add --replace", file);
  }
}

}  // namespace hairline
