#include "measure/grade.h"

#include <format>

#include "core/text.h"

namespace hairline {

Grade grade(const Dimensions& mm, const std::vector<Standard>& standards) {
  const double highest = mm.width_max + mm.uncertainty;
  const double lowest = mm.width ? mm.width_max - mm.uncertainty : 0;
  Grade result{.severity = -1};
  std::vector<std::string> verdicts;
  for (const Standard& standard : standards) {
    const size_t worst = standard.band_of(highest);
    const size_t best = standard.band_of(lowest);
    const std::string& state = result.states.emplace_back(standard.bands[worst].state);
    verdicts.push_back(std::format("{} {}{}", standard.name, state,
                                   best < worst ? std::format(" (may be {})", standard.bands[best].state) : ""));
    const double severity = static_cast<double>(worst) / static_cast<double>(standard.bands.size() - 1);
    if (severity < result.severity || (severity == result.severity && !result.uncertain)) continue;
    result.standard = standard.name;
    result.state = state;
    result.severity = severity;
    result.uncertain = best < worst;
  }
  result.reason = (mm.width ? std::format("width {:.2f} +- {:.2f} mm: ", mm.width_max, mm.uncertainty)
                            : std::format("width at most {:.2f} mm: ", highest)) +
                  join(verdicts, "; ");
  return result;
}

}  // namespace hairline
