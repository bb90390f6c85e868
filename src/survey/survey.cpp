#include "survey/survey.h"

#include <array>

namespace hairline {

std::string to_string(Status status) {
  constexpr std::array kNames = {"ok", "low-quality", "too-coarse", "skipped", "unreadable"};
  return kNames.at(static_cast<size_t>(status));
}

}  // namespace hairline
