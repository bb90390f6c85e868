#pragma once

#include "survey/survey.h"

namespace hairline {

/// Two photos that a drone with two cameras took at one press of the button.
struct Shot {
  size_t wide;
  size_t zoom;
  std::optional<double> magnification;  ///< How many times narrower the zoom's view is, where both cameras are known.
};

/// Among the inspected photos, by DJI's names for them, or by being taken within a second through different lenses.
std::vector<Shot> find_shots(const Survey& survey);

}  // namespace hairline
