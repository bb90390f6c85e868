#pragma once

#include <string_view>

#include "labels/labelled_set.h"

/// Masks as run lengths. Memory and time follow the object's box, not the photo's size.
namespace hairline {

/// COCO's `counts` from the string that packs them.
std::vector<int64_t> unpack_coco_counts(std::string_view packed);

/// The parts of an object, from runs of background and object in turn, down each column.
std::vector<Outline> trace_coco_runs(const std::vector<int64_t>& counts, cv::Size size);

/// The same from a Label Studio brush: RGBA pixels, packed as by @thi.ng/rle-pack. What is at least half opaque counts.
std::vector<Outline> trace_brush(const std::vector<uchar>& packed, cv::Size size);

}  // namespace hairline
