#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace hairline {

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<cv::Point2d> points;
};

/// Line charts side by side, as an SVG document.
std::string plot_svg(const std::vector<Chart>& charts);

}  // namespace hairline
