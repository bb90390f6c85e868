#include "report/read_survey.h"

#include <map>

#include "core/json_input.h"
#include "report/review_json.h"
#include "report/survey_json.h"

namespace hairline {
namespace {

std::string text_of(const Json& value) { return value.is_null() ? "" : value.get<std::string>(); }

constexpr double kFurthestPx = 1e6;

double within(const Json& value, double lowest, double highest) {
  const double number = value;
  if (number < lowest || number > highest) throw std::out_of_range("number");
  return number;
}

double size_of(const Json& value) { return within(value, 0, 1e12); }

std::optional<double> number_of(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(within(value, -1e12, 1e12));
}

cv::Point2d point_of(const Json& x, const Json& y) {
  return {within(x, -kFurthestPx, kFurthestPx), within(y, -kFurthestPx, kFurthestPx)};
}

cv::Point2d point_of(const Json& pair) {
  if (pair.size() != 2) throw std::out_of_range("point");
  return point_of(pair.at(0), pair.at(1));
}

/// Names become paths, so they must be what `inspect` writes.
std::string key_of(const Json& value) {
  std::string key = value;
  if (key.find_first_not_of("0123456789abcdef") != std::string::npos) throw std::out_of_range("key");
  return key;
}

FiledPhoto read_photo_entry(const Json& entry) {
  FiledPhoto photo{.file = {.path = text_of(entry.at("path")), .name = entry.at("photo")},
                   .fingerprint = entry.at("fingerprint"),
                   .element = text_of(entry.at("element")),
                   .face = text_of(entry.at("face")),
                   .inspected = !entry.at("cracks").is_null()};
  if (!entry.contains("width") && !photo.inspected) return photo;
  photo.saved = key_of(entry.at("saved"));
  photo.picture = key_of(entry.at("picture"));
  photo.size = cv::Point(point_of(entry.at("width"), entry.at("height")));
  photo.quality.blur_px = static_cast<float>(size_of(entry.at("blur_px")));
  for (const char cell : text_of(entry.at("usable"))) photo.quality.usable.push_back(cell == '1');
  if (photo.size.empty() || photo.quality.usable.size() != size_t{kUsableGrid} * kUsableGrid)
    throw std::out_of_range("size");
  for (const Json& tile : entry.at("tiles")) photo.detail_tiles.emplace_back(point_of(tile));
  if (entry.contains("scale")) photo.scale_source = entry["scale"].at("source");
  if (entry.contains("placement")) {
    const Json& placed = entry["placement"];
    const Camera camera{.size = photo.size,
                        .focal = point_of(placed.at("focal_px")),
                        .centre = point_of(placed.at("centre_px")),
                        .distortion = cv::Vec<double, 8>(placed.at("distortion").get<std::array<double, 8>>().data())};
    photo.placement = {.camera = camera,
                       .surface_from_ray = cv::Matx33d(placed.at("face_from_ray").get<std::array<double, 9>>().data())};
  }
  return photo;
}

/// Cracks are read as they are parsed, before the photos are known, so photos are numbered by name as they are met.
class CrackReader {
 public:
  FiledCrack read(const Json& entry) {
    const bool metric = !entry.at("length_mm").is_null();
    FiledCrack crack{.id = static_cast<size_t>(size_of(entry.at("id"))),
                     .metric = metric,
                     .on_face = !entry.at("face").is_null(),
                     .photo = number(entry.at("photo")),
                     .widest = point_of(entry.at("x_px"), entry.at("y_px")),
                     .length = size_of(entry.at(metric ? "length_mm" : "length_px")),
                     .width = number_of(entry.at(metric ? "width_mm" : "width_px")),
                     .width_max_mm = number_of(entry.at("width_max_mm")),
                     .state = text_of(entry.at("state"))};
    const auto* const verdict = std::ranges::find(kVerdictNames, text_of(entry.at("review")));
    if (verdict != kVerdictNames.end()) crack.review.verdict = static_cast<Verdict>(verdict - kVerdictNames.begin());
    if (entry.contains("decided")) {
      crack.review.gauge_mm = number_of(entry["decided"].at("gauge_mm"));
      crack.review.state = entry["decided"].at("state");
      crack.review.notes = entry["decided"].at("notes");
    }
    for (const Json& branch : entry.at("branches")) {
      FiledLine& line = crack.lines.emplace_back(read_line(branch));
      for (const Json& width : branch.at(metric ? "widths_mm" : "widths_px"))
        line.widths.push_back(static_cast<float>(number_of(width).value_or(0)));
      if (metric) line.pixel_size = static_cast<float>(size_of(branch.at("mm_per_px")));
      if (line.widths.size() != line.pixels.size() || line.pixel_size <= 0) throw std::out_of_range("widths");
    }
    for (const Json& sighting : entry.at("sightings"))
      crack.sightings.emplace_back(read_line(sighting)).radius_px =
          static_cast<float>(within(sighting.at("radius_px"), 0, 1e4));
    if (crack.lines.empty()) throw std::out_of_range("branches");
    return crack;
  }

  void renumber(FiledSurvey& survey) const {
    std::map<size_t, size_t> places;
    for (size_t i = 0; i < survey.photos.size(); ++i) {
      const auto met = numbers_.find(survey.photos[i].file.name);
      if (met != numbers_.end() && survey.photos[i].inspected) places[met->second] = i;
    }
    for (FiledCrack& crack : survey.cracks) {
      crack.photo = places.at(crack.photo);
      for (auto* lines : {&crack.lines, &crack.sightings}) {
        for (FiledLine& line : *lines) line.photo = places.at(line.photo);
      }
    }
  }

 private:
  size_t number(const std::string& photo) { return numbers_.try_emplace(photo, numbers_.size()).first->second; }

  FiledLine read_line(const Json& entry) {
    FiledLine line{.photo = number(entry.at("photo"))};
    for (const Json& point : entry.at("points")) line.pixels.emplace_back(point_of(point));
    if (line.pixels.empty()) throw std::out_of_range("points");
    return line;
  }

  std::map<std::string, size_t> numbers_;
};

FiledSurvey parse_survey(const std::string& text, const fs::path& file, bool with_cracks) {
  FiledSurvey survey{.folder = file.parent_path()};
  try {
    check_json_limits(text);
  } catch (const Error& error) {
    throw Error("{}", about(file, error.what()));
  }
  CrackReader reader;
  std::string section;
  // As one tree, a large survey would take gigabytes, so each crack is taken out as soon as it is whole.
  const Json root = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) section = parsed;
    if (depth == 1 && event == Json::parse_event_t::value && section == "format_version" &&
        parsed.get<double>() > kSurveyFormatVersion) {
      throw Error("{} has survey format {}, and this Hairline reads up to {}; upgrade Hairline", file,
                  parsed.get<double>(), kSurveyFormatVersion);
    }
    if (section != "cracks" && section != "rejected") return true;
    if (!with_cracks) return depth == 0;
    if (depth != 2 || event != Json::parse_event_t::object_end) return true;
    survey.cracks.push_back(reader.read(parsed));
    return false;
  });
  if (!root.contains("format_version")) throw std::out_of_range("format_version");
  survey.cover = {.structure = root.at("structure"),
                  .date = root.at("date"),
                  .inspector = root.at("inspector"),
                  .temperature_c = number_of(root.at("temperature_c"))};
  survey.program = root.at("hairline");
  survey.detector = root.at("detector").at("name");
  survey.detector_fingerprint = root.at("detector").at("fingerprint");
  survey.units = root.at("units");
  survey.draft = root.at("draft");
  if (!root.at("review").is_null()) survey.review = parse_review(root["review"], file);
  for (const Json& entry : root.at("photos")) survey.photos.push_back(read_photo_entry(entry));
  reader.renumber(survey);
  return survey;
}

}  // namespace

FiledSurvey read_survey(const fs::path& folder, bool with_cracks) {
  static constexpr std::string_view kDamaged =
      "{} is damaged or not Hairline's; choose another folder, or inspect again with --replace";
  const fs::path file = folder / "survey.json";
  if (!fs::exists(file)) throw Error("{} has no survey.json; give a folder that 'hairline inspect' wrote", folder);
  const std::string text = read_file(file, {4096, "a survey"});
  try {
    return parse_survey(text, file, with_cracks);
  } catch (const Json::parse_error& error) {
    throw Error(kDamaged, std::format("{}, at line {},", file.string(), line_at(text, error.byte - 1)));
  } catch (const Json::exception&) {
    throw Error(kDamaged, file);
  } catch (const std::out_of_range&) {
    throw Error(kDamaged, file);
  }
}

}  // namespace hairline
