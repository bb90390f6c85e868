#include "graph/quantise.h"

#include <algorithm>
#include <span>

namespace hairline::graph {

QuantisedFilters quantise_filters(const Array& filters) {
  constexpr float kLimit = kMaxQuantisedWeight;
  constexpr float kSmallestPeak = 1e-4F;  // Keeps the bias of a dead channel within 32 bits.
  const int64_t size = std::ssize(filters.values) / filters.shape[0];
  const int64_t taps = size / filters.shape[1];
  QuantisedFilters result;
  for (int64_t channel = 0; channel < filters.shape[0]; ++channel) {
    const std::span filter(filters.values.begin() + channel * size, size);
    const auto [lowest, highest] = std::ranges::minmax(filter);
    const float scale = result.scales.emplace_back(std::max({-lowest, highest, kSmallestPeak}) / kLimit);
    // Neighbouring pixels are alike, so what matters most is each kernel's sum. Plain rounding would let it drift, and
    // brightness would leak into filters meant for faint contrast; so the closest calls are rounded the other way.
    for (int64_t start = 0; start < size; start += taps) {
      std::vector<float> errors;
      float drift = 0;
      for (const float weight : filter.subspan(start, taps)) {
        result.values.push_back(static_cast<int8_t>(std::lround(weight / scale)));
        drift += errors.emplace_back(weight / scale - static_cast<float>(result.values.back()));
      }
      const int sign = drift > 0 ? 1 : -1;
      for (int64_t left = std::lround(std::abs(drift)); left > 0; --left) {
        const auto closest = sign > 0 ? std::ranges::max_element(errors) : std::ranges::min_element(errors);
        int8_t& value = result.values[channel * size + start + (closest - errors.begin())];
        value = static_cast<int8_t>(std::clamp(value + sign, -kMaxQuantisedWeight, kMaxQuantisedWeight));
        *closest = 0;
      }
    }
  }
  return result;
}

}  // namespace hairline::graph
