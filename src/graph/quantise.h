#pragma once

#include "graph/weights.h"

namespace hairline::graph {

/// The values that a node takes on real photos.
struct Range {
  float low = 0;
  float high = 0;
};

/// A byte `q` stands for `(q - zero) * scale`.
struct ByteScale {
  float scale;
  uint8_t zero;
};

ByteScale byte_scale(Range range);

/// Processors without VNNI add pairs of byte products in 16 bits. With weights up to 63, 2 * 255 * 63 cannot overflow.
inline constexpr int kMaxQuantisedWeight = 63;

struct QuantisedFilters {
  std::vector<int8_t> values;
  std::vector<float> scales;  ///< One for each output channel.
};

QuantisedFilters quantise_filters(const Array& filters);

}  // namespace hairline::graph
