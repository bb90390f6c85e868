#pragma once

#include "measure/dimensions.h"
#include "measure/standard.h"

namespace hairline {

struct Grade {
  std::string standard;  ///< The one that gave `state`.
  std::string state;
  double severity = 0;  ///< From 0 for a standard's best state to 1 for its worst, to compare across standards.
  bool uncertain = false;
  std::string reason;
  std::vector<std::string> states;  ///< Under each standard.
};

/// Grades by the widest sustained stretch, and gives the worst of the standards' states. Where the uncertainty
/// straddles a limit, the state is the worse one, marked uncertain.
Grade grade(const Dimensions& mm, const std::vector<Standard>& standards);

}  // namespace hairline
