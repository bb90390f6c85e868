#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace hairline {

struct Series {
  std::string name;  ///< For the legend.
  std::vector<cv::Point2d> points;
  float dot_radius = 0;  ///< Above zero, the points are drawn as dots and not joined.
};

struct Bar {
  std::string name;
  double value;
};

/// Axes start at zero. Points that are not finite are left out.
struct Chart {
  std::string title;
  std::string x_label;
  std::vector<cv::Point2d> points;  ///< A line with no name.
  std::vector<Series> series;
  bool log_x = false;
  std::string y_label;
  std::vector<Bar> bars;  ///< Drawn lying, from the top down, in place of points and series.
};

/// Charts in rows of three, as an SVG document.
std::string plot_svg(const std::vector<Chart>& charts);

}  // namespace hairline
