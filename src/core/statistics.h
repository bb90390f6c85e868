#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace hairline {

/// The value that `share` of the (non-empty) `values` lie below, interpolated between neighbours.
template <class T>
T quantile(std::vector<T> values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return static_cast<T>(std::lerp(*below, *std::min_element(below + 1, values.end()), position - std::floor(position)));
}

template <class T>
T median(std::vector<T> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace hairline
