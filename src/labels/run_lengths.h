#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

namespace hairline {

/// COCO's `counts` from the string that packs them.
std::vector<int64_t> unpack_coco_counts(std::string_view packed);

/// Runs of background and object in turn, down each column.
cv::Mat1b decode_coco_runs(const std::vector<int64_t>& counts, cv::Size size);

/// A Label Studio brush: RGBA pixels, packed as by @thi.ng/rle-pack. What is at least half opaque is the object.
cv::Mat1b decode_brush(const std::vector<uchar>& packed, cv::Size size);

}  // namespace hairline
