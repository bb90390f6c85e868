#pragma once

#include <algorithm>

#include "graph/weights.h"

namespace hairline::graph {

/// The values that a node takes on real photos.
struct Range {
  float low = 0;
  float high = 0;
};

/// The logits that an output of bytes spans. Beyond them a probability is 0 or 1 anyway.
inline constexpr Range kByteLogits{.low = -8, .high = 8};

/// A byte `q` stands for `(q - zero) * scale`.
struct ByteScale {
  float scale;
  uint8_t zero;
};

inline ByteScale byte_scale(Range range) {
  const float low = std::min(range.low, 0.F);  // Zero must be exact, for padding.
  const float scale = std::max(std::max(range.high, 0.F) - low, 1e-6F) / 255;
  return {scale, static_cast<uint8_t>(std::lround(-low / scale))};
}

/// Processors without VNNI add pairs of byte products in 16 bits. With weights up to 63, 2 * 255 * 63 cannot overflow.
inline constexpr int kMaxQuantisedWeight = 63;

struct QuantisedFilters {
  std::vector<int8_t> values;
  std::vector<float> scales;  ///< One for each output channel.
};

QuantisedFilters quantise_filters(const Array& filters);

}  // namespace hairline::graph
