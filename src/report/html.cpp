#include "report/html.h"

#include <map>
#include <set>

#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "core/text.h"
#include "report/pictures.h"
#include "report/summary.h"
#include "report/survey_json.h"
#include "report/tables.h"

namespace hairline {

namespace embedded {
std::string_view report_html();
std::string_view report_css();
std::string_view viewer_js();
std::string_view table_js();
std::string_view profile_js();
std::string_view report_js();
}  // namespace embedded

namespace {

/// Replaces each `{{name}}` in one pass, so that braces in the user's text stay text.
std::string fill(std::string_view page, const std::map<std::string, std::string>& values) {
  std::string filled;
  for (size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(values.at(std::string(page.substr(open + 2, close - open - 2))));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

/// No `<` survives, so nothing in the data can end its script element.
std::string script_safe(const Json& value) {
  std::string safe;
  for (const char c : to_text(value)) safe.append(c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1));
  return safe;
}

/// Rows as lists under one header, at a third of the size of objects.
void append_row(Json& table, const Json& row) {
  Json values = Json::array();
  for (const auto& item : row.items()) {
    if (table["rows"].empty()) table["columns"].push_back(item.key());
    values.push_back(item.value());
  }
  table["rows"].push_back(std::move(values));
}

/// What the page loads only once it shows a photo. A page on disk may load scripts, but not JSON.
std::string photo_script(const Survey& survey, const SurveyPhoto& photo,
                         const std::vector<const SurveyCrack*>& cracks) {
  Json data = {{"tile", kDetailTilePx}, {"tiles", Json::array()}, {"cracks", Json::object()}};
  for (const cv::Point tile : photo.result.detail_tiles) data["tiles"].push_back({tile.x, tile.y});
  for (const SurveyCrack* crack : cracks) data["cracks"][std::to_string(crack->id)] = branches_json(survey, *crack);
  return "document.currentScript.data = " + to_text(data) + ";\n";
}

Json page_data(const Survey& survey, const std::vector<std::string>& scripts) {
  const Json empty = {{"columns", Json::array()}, {"rows", Json::array()}};
  Json data = {{"elements", elements_json(survey)}, {"photos", empty}, {"cracks", empty}};
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    const SurveyPhoto& photo = survey.photos[i];
    Json row = photo_row(survey, photo);
    row.update({{"key", photo.key},
                {"script", scripts[i]},
                {"width", photo.result.size.width},
                {"height", photo.result.size.height},
                {"element_index", photo.element},
                {"retake", photo.status == Status::kSkipped ? photo.dropped : photo.status != Status::kOk}});
    append_row(data["photos"], row);
  }
  for (const SurveyCrack& crack : survey.cracks) {
    Json row = crack_row(survey, crack);
    row.update({{"photo_index", crack.photo},
                {"width_max_px", rounded(crack.px.width_max, 2)},
                {"severity", crack.grade ? Json(crack.grade->severity) : Json()},
                {"states", crack.grade ? Json(crack.grade->states) : Json::array()}});
    append_row(data["cracks"], row);
  }
  return data;
}

}  // namespace

void write_report(const Survey& survey, const fs::path& folder) {
  const fs::path assets = folder / "assets";
  std::vector<std::vector<const SurveyCrack*>> cracks_of(survey.photos.size());
  for (const SurveyCrack& crack : survey.cracks) cracks_of[crack.photo].push_back(&crack);
  // Scripts are named by content, so the page of an earlier run never meets this run's.
  std::vector<std::string> scripts(survey.photos.size());
  parallel_for(scripts.size(), [&](size_t i) {
    if (survey.photos[i].status == Status::kUnreadable) return;
    const std::string script = photo_script(survey, survey.photos[i], cracks_of[i]);
    scripts[i] = fingerprint(script) + ".js";
    write_file(assets / scripts[i], script);
  });

  std::string statements;
  for (const auto& [text, warning] : summarise(survey)) {
    statements += std::format("<p{}>{}</p>\n", warning ? R"( class="warning")" : "", escape_markup(text));
  }
  std::string program;
  for (const auto part : {embedded::viewer_js, embedded::table_js, embedded::profile_js, embedded::report_js})
    program += part();
  write_file(folder / "report.html",
             fill(embedded::report_html(),
                  {{"title", escape_markup(survey.site.structure.empty() ? "Crack report"
                                                                         : "Crack report: " + survey.site.structure)},
                   {"style", std::string(embedded::report_css())},
                   {"statements", statements},
                   {"version", HAIRLINE_VERSION},
                   {"detector", escape_markup(survey.detector)},
                   {"data", script_safe(page_data(survey, scripts))},
                   {"program", program}}));

  std::set<fs::path> used;
  for (size_t i = 0; i < scripts.size(); ++i) {
    used.insert(assets / scripts[i]);
    for (const fs::path& file : picture_files(assets, survey.photos[i].key, survey.photos[i].result.detail_tiles))
      used.insert(file);
  }
  remove_other_files(assets, used);
}

}  // namespace hairline
