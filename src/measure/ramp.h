#pragma once

#include <algorithm>
#include <type_traits>

namespace hairline {

/// 0 at `from` and before it, 1 at `to` and beyond it, and straight between.
template <class T>
T ramp(T value, std::type_identity_t<T> from, std::type_identity_t<T> to) {
  return std::clamp<T>((value - from) / (to - from), 0, 1);
}

}  // namespace hairline
