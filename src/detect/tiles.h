#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace hairline {

struct Tile {
  cv::Rect seen;  ///< What the network is given. It may reach past the photo's right and bottom, to fill a stride.
  cv::Rect kept;  ///< The part whose result is used. Kept parts cover the padded photo once.
};

/// The fewest equal tiles whose kept parts are at most `largest`. Each starts on a multiple of `stride`, so it meets
/// the network's grid as the whole photo would, and sees `margin` beyond each cut.
std::vector<Tile> plan_tiles(cv::Size photo, cv::Size largest, int stride, int margin);

}  // namespace hairline
