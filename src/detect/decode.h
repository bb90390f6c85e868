#pragma once

#include <opencv2/core/mat.hpp>

#include "core/crack.h"
#include "runtime/model.h"

namespace hairline {

/// The cracks in a map of probabilities, longest first. A crack's confidence is the mean probability along it.
std::vector<Crack> decode_map(const cv::Mat1b& map, const Thresholds& thresholds);

}  // namespace hairline
