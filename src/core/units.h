#pragma once

#include <opencv2/core/types.hpp>
#include <string_view>

namespace hairline {

/// A positive length with its unit, such as `2m`, `0.2 mm` or `6ft`, in millimetres.
double parse_length_mm(std::string_view text);

/// A length, and the half-width of its 95 % interval as a share of it.
struct UncertainLength {
  double mm;
  double error;
};

/// A length, perhaps followed by `+-0.1m` or `+-5%`. Without that it carries `default_error`.
UncertainLength parse_uncertain_length(std::string_view text, double default_error);

/// Two lengths such as `30mx8m`, in millimetres.
cv::Size2d parse_extent_mm(std::string_view text);

/// Two whole numbers such as `9x6`.
cv::Size parse_grid(std::string_view text, int lowest, int highest);

double parse_in_range(std::string_view text, double lowest, double highest);

inline double radians(double degrees) { return degrees * CV_PI / 180; }
inline double degrees(double radians) { return radians * 180 / CV_PI; }

}  // namespace hairline
