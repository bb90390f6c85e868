#pragma once

#include <optional>

#include "core/unit_system.h"
#include "measure/standard.h"

namespace hairline {

/// What a crack is graded by, in millimetres.
struct Gradable {
  double width = 0;  ///< Of the widest sustained stretch.
  double uncertainty = 0;
  bool is_bound = false;  ///< Whether the width may be anything up to that.
  bool is_gauged = false;
  std::optional<double> spacing;
  double scale_error = 0;
};

struct Grade {
  std::string standard;  ///< The one that gave `state`.
  std::string state;
  double severity = 0;  ///< From 0 for a standard's best state to 1 for its worst, and 2 for a structural review.
  bool uncertain = false;
  std::string reason;
  std::vector<std::string> states;  ///< Under each standard.
};

/// The worst state that width or spacing gives under any of the standards. Where the uncertainty straddles a limit,
/// that is the worse of the two, marked uncertain.
Grade grade(const Gradable& crack, const std::vector<Standard>& standards, const UnitSystem& units = {});

/// A state's severity under the first of the `standards` that has it.
std::optional<double> severity_of(const std::string& state, const std::vector<Standard>& standards);

/// The grade of a crack whose `state` a reviewer set, which must be one that `severity_of` knows.
Grade overrule(const std::optional<Grade>& suggested, const std::string& state, const std::vector<Standard>& standards);

}  // namespace hairline
