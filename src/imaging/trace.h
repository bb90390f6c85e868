#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/crack.h"

namespace hairline {

struct TraceOptions {
  float max_gap_px = 0;  ///< Two ends that point at each other across no more than this are joined.
  /// Asked of each chain of pixels between two ends or junctions, and told whether either end of it is free.
  std::function<bool(const Polyline& chain, bool dangles)> reject;
  /// Asked of each chain from each of its free ends: how many of its pixels to cut off there.
  std::function<size_t(const Polyline& chain)> trim;
};

/// Traces the pixels of `image` that are at least `level` as smooth centrelines, one crack for each connected network.
std::vector<Crack> trace(const cv::Mat1b& image, int level, const TraceOptions& options = {});

void sort_longest_first(std::vector<Crack>& cracks);

}  // namespace hairline
