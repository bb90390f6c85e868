#pragma once

#include <opencv2/core/mat.hpp>

#include "graph/quantise.h"

namespace hairline {

/// The range of each node's values on `photos`, for INT8. The rarest extremes are left out: they come from black holes
/// and bright edges, and covering them would cost the steps that tell a hairline from its concrete.
std::vector<graph::Range> measure_ranges(const graph::Network& network, const std::vector<cv::Mat3b>& photos);

}  // namespace hairline
