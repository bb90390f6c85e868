#include "report/cover.h"

#include <set>

#include "core/text.h"

namespace hairline {

std::string inspection_date(const Survey& survey) {
  if (!survey.site.cover.date.empty()) return survey.site.cover.date;
  std::set<std::string> days;
  for (const SurveyPhoto& photo : survey.photos) {
    if (!photo.inspected() || photo.metadata.taken.empty()) continue;
    try {
      days.insert(parse_date(photo.metadata.taken.substr(0, 10)));
    } catch (const Error&) {  // A camera whose clock is not set writes blanks or zeros.
      continue;
    }
  }
  return days.empty() ? "" : days.size() == 1 ? *days.begin() : *days.begin() + " to " + *days.rbegin();
}

std::string detector_version(const std::string& name, const std::string& fingerprint) {
  return fingerprint.empty() ? name : std::format("{}, version {}", name, fingerprint.substr(0, 8));
}

std::string cover_html(const Survey& survey) {
  const Cover& cover = survey.site.cover;
  std::set<std::string> rules;
  std::set<std::string> scales;
  for (const SurveyPhoto& photo : survey.photos) {
    for (const Standard& standard : survey.element_of(photo).standards)
      rules.insert(std::format("{}, version {}", standard.name, standard.version));
    if (const Surface surface = photo.best_surface(); photo.inspected() && surface.metric())
      scales.insert(surface.scale_source);
  }
  const std::string date = inspection_date(survey);
  const std::vector<std::pair<std::string, std::string>> entries = {
      {"Structure", cover.structure},
      {"Date", cover.date.empty() && !date.empty() ? date + ", by the camera's clock" : date},
      {"Inspector", cover.inspector},
      {"Temperature", cover.temperature_c ? survey.units.temperature(*cover.temperature_c) : ""},
      {"Cracks found by", detector_version(survey.detector, survey.detector_fingerprint)},
      {"Scale from", scales.empty() ? "none" : join({scales.begin(), scales.end()})},
      {"Rules", join({rules.begin(), rules.end()}, "; ")},
      {"Program", "Hairline " HAIRLINE_VERSION},
      {"Reviewed by", survey.review ? survey.review->reviewer : ""}};
  std::string html;
  for (const auto& [name, value] : entries) html += std::format("<dt>{}</dt><dd>{}</dd>\n", name, escape_markup(value));
  return html;
}

}  // namespace hairline
