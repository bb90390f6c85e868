#include "measure/grade.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/text.h"

namespace hairline {

Grade grade(const Gradable& crack, const std::vector<Standard>& standards, const UnitSystem& units) {
  const double widest = crack.width + crack.uncertainty;
  const double narrowest = crack.is_bound ? 0 : crack.width - crack.uncertainty;
  const double spacing = crack.spacing.value_or(INFINITY);
  Grade result{.severity = -1};
  bool spacing_decided = false;
  std::vector<std::string> verdicts;
  for (const Standard& standard : standards) {
    const size_t by_width = standard.band_of(widest);
    const size_t worst = std::max(by_width, standard.band_of_spacing(spacing / (1 + crack.scale_error)));
    const size_t best =
        std::max(standard.band_of(narrowest), standard.band_of_spacing(spacing * (1 + crack.scale_error)));
    const std::string& state = result.states.emplace_back(standard.bands[worst].state);
    const std::string doubt = best < worst ? std::format(" (may be {})", standard.bands[best].state) : "";
    const std::string width_alone =
        by_width < worst ? std::format(" ({} by width)", standard.bands[by_width].state) : "";
    verdicts.push_back(std::format("{} {}{}{}", standard.name, state, doubt, width_alone));
    const double severity = static_cast<double>(worst) / static_cast<double>(standard.bands.size() - 1);
    if (severity < result.severity || (severity == result.severity && !result.uncertain && !spacing_decided)) continue;
    result.standard = standard.name;
    result.state = state;
    result.severity = severity;
    result.uncertain = best < worst;
    spacing_decided = standard.band_of(result.uncertain ? widest : narrowest) < worst;
  }
  const std::string width = crack.is_gauged  ? "gauge reading " + units.width.text(crack.width)
                            : crack.is_bound ? "width at most " + units.width.text(widest)
                                             : std::format("width {} +- {}", units.width.figure(crack.width),
                                                           units.width.text(crack.uncertainty));
  result.reason =
      std::format("{}: {}", spacing_decided ? "spacing " + units.length.text(spacing) : width, join(verdicts, "; "));
  return result;
}

std::optional<double> severity_of(const std::string& state, const std::vector<Standard>& standards) {
  for (const Standard& standard : standards) {
    const auto band = std::ranges::find(standard.bands, state, &Band::state);
    if (band != standard.bands.end())
      return static_cast<double>(band - standard.bands.begin()) / static_cast<double>(standard.bands.size() - 1);
  }
  return state == kStructuralReviewState ? std::optional(2.) : std::nullopt;
}

Grade overrule(const std::optional<Grade>& suggested, const std::string& state,
               const std::vector<Standard>& standards) {
  return {.standard = suggested ? suggested->standard : standards[0].name,
          .state = state,
          .severity = *severity_of(state, standards),
          .reason = "set by the reviewer" + (suggested ? "; suggested by " + suggested->reason : ""),
          .states = std::vector(standards.size(), state)};
}

}  // namespace hairline
