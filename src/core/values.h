#pragma once

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "core/units.h"

/// What options and settings files read alike.
namespace hairline {

inline int parse_whole(std::string_view text, int lowest, int highest) {
  const double number = parse_in_range(text, lowest, highest);
  if (number != std::round(number)) throw Error("{} is not a whole number", text);
  return static_cast<int>(number);
}

/// The position of `text` among the `choices`, in any letter case.
inline size_t parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(trim(text)), lower_case);
  if (found == choices.end()) throw Error("unknown value '{}'; {}", text.substr(0, 100), suggest(text, choices));
  return found - choices.begin();
}

}  // namespace hairline
