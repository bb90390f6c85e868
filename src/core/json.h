#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/crack.h"

namespace hairline {

using Json = nlohmann::ordered_json;

/// One line of JSON. Bytes that are not UTF-8, which a file name may hold, become U+FFFD.
inline std::string to_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

inline double rounded(double value, int decimals) {
  const double factor = std::pow(10., decimals);
  return std::round(value * factor) / factor;
}

/// Null where the value is unknown.
inline Json rounded(std::optional<double> value, int decimals) {
  return value ? Json(rounded(*value, decimals)) : Json();
}

inline Json polyline_json(const Polyline& line) {
  Json points = Json::array();
  for (const cv::Point2f point : line) points.push_back({rounded(point.x, 1), rounded(point.y, 1)});
  return points;
}

}  // namespace hairline
