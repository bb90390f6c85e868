#include "measure/standard.h"

#include <algorithm>
#include <map>

#include "core/files.h"
#include "core/settings.h"
#include "core/text.h"
#include "core/units.h"

namespace hairline {

namespace embedded {
std::string_view aashto_rc();
std::string_view aashto_psc();
std::string_view aci_224r();
std::string_view eurocode_2();
}  // namespace embedded

namespace {

std::vector<Band> read_states(const Setting& list) {
  const std::vector<Setting> items = list.items();
  if (items.size() < 2) list.fail("give at least two states");
  std::vector<Band> bands;
  for (const Setting& item : items) {
    item.allow_only({"state", "below", "up-to", "spaced-under"});
    const bool last = bands.size() + 1 == items.size();
    const bool inclusive = item.has("up-to");
    if (static_cast<int>(inclusive) + static_cast<int>(item.has("below")) != (last ? 0 : 1)) {
      item.fail("every state but the last needs one of 'below' and 'up-to'");
    }
    const double limit = last ? INFINITY : item[inclusive ? "up-to" : "below"].as(parse_length_mm);
    if (!bands.empty() && limit <= bands.back().limit_mm) item.fail("limits must rise from one state to the next");
    const std::string state = item["state"].text();
    if (state.empty() || std::ranges::count(bands, state, &Band::state) > 0)
      item["state"].fail("each state needs a name of its own");
    bands.push_back({.state = state, .limit_mm = limit, .includes_limit = inclusive});
    if (item.has("spaced-under")) bands.back().spaced_under_mm = item["spaced-under"].as(parse_length_mm);
  }
  return bands;
}

Standard read_standard(std::string_view text, const fs::path& origin, const std::string& chosen_class) {
  const Setting file = Setting::parse(text, origin);
  const std::string name = origin.filename();
  file.allow_only({"title", "source", "states", "classes"});
  Standard standard{.name = name,
                    .title = file["title"].text(),
                    .source = file["source"].text(),
                    .version = fingerprint(text).substr(0, 8)};
  if (file.has("states") == file.has("classes")) file.fail("give either 'states' or 'classes'");
  if (file.has("states")) {
    if (!chosen_class.empty()) throw UsageError("the standard {} has no classes", name);
    standard.bands = read_states(file["states"]);
    return standard;
  }
  std::vector<std::string> choices;
  for (const Setting& entry : file["classes"].entries()) {
    choices.push_back(name + "/" + entry.key());
    if (lower_case(entry.key()) != lower_case(chosen_class)) continue;
    standard.name = choices.back();
    standard.bands = {{"within", entry.as(parse_length_mm), true}, {"over", INFINITY, true}};
    return standard;
  }
  throw UsageError("the standard {} needs a class; choose from {}", name, join(choices));
}

Standard load_standard(const std::string& name) {
  const std::map<std::string, std::string_view> built_in = {{"aashto-rc", embedded::aashto_rc()},
                                                            {"aashto-psc", embedded::aashto_psc()},
                                                            {"aci-224r", embedded::aci_224r()},
                                                            {"eurocode-2", embedded::eurocode_2()}};
  const fs::path path(name);
  for (const auto& [base, chosen_class] :
       {std::pair(path, fs::path()), std::pair(path.parent_path(), path.filename())}) {
    if (const auto found = built_in.find(lower_case(base.string())); found != built_in.end())
      return read_standard(found->second, found->first, chosen_class);
    if (fs::is_regular_file(base)) return read_standard(Setting::bytes_of(base), base, chosen_class);
  }
  std::vector<std::string> names;
  names.reserve(built_in.size());
  for (const auto& entry : built_in) names.push_back(entry.first);
  throw UsageError("'{}' is neither a standard nor a rule file; {}", name,
                   suggest(name.substr(0, name.find('/')), names));
}

}  // namespace

size_t Standard::band_of(double width_mm) const {
  const auto holds = [&](const Band& band) {
    return band.includes_limit ? width_mm <= band.limit_mm : width_mm < band.limit_mm;
  };
  return std::find_if(bands.begin(), bands.end() - 1, holds) - bands.begin();
}

size_t Standard::band_of_spacing(double spacing_mm) const {
  size_t band = bands.size() - 1;
  while (band > 0 && spacing_mm >= bands[band].spaced_under_mm) --band;
  return band;
}

std::vector<Standard> load_standards(const std::string& name) {
  if (name.empty()) return {load_standard("aashto-rc"), load_standard("aashto-psc")};
  return {load_standard(name)};
}

double first_limit_mm(const std::vector<Standard>& standards) {
  double limit = INFINITY;
  for (const Standard& standard : standards) limit = std::min(limit, standard.bands[0].limit_mm);
  return limit;
}

}  // namespace hairline
