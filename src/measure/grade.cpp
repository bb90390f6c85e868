#include "measure/grade.h"

#include <cmath>
#include <format>

#include "core/text.h"

namespace hairline {

Grade grade(const Gradable& crack, const std::vector<Standard>& standards) {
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
  const std::string width = crack.is_bound ? std::format("width at most {:.2f} mm", widest)
                                           : std::format("width {:.2f} +- {:.2f} mm", crack.width, crack.uncertainty);
  result.reason =
      std::format("{}: {}", spacing_decided ? std::format("spacing {:.0f} mm", spacing) : width, join(verdicts, "; "));
  return result;
}

}  // namespace hairline
