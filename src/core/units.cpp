#include "core/units.h"

#include <map>

#include "core/error.h"
#include "core/text.h"

namespace hairline {
namespace {

double parse_length_or_zero(std::string_view text) {
  static const std::map<std::string, double> millimetres = {{"um", 1e-3}, {"mm", 1},    {"cm", 10},
                                                            {"m", 1000},  {"in", 25.4}, {"ft", 304.8}};
  const std::string_view clean = trim(text);
  const size_t unit_start = clean.find_last_of("0123456789.") + 1;
  const auto number = parse_number(clean.substr(0, unit_start));
  std::string unit = lower_case(trim(clean.substr(unit_start)));
  if (unit.ends_with("/px")) unit.resize(unit.size() - 3);
  if (!number) {
    throw Error("'{}' is not a length; write it like 0.2mm, 2m or 6ft, with a decimal point and no comma", text);
  }
  if (!millimetres.contains(unit)) throw Error("'{}' needs a unit: um, mm, cm, m, in or ft", text);
  const double mm = *number * millimetres.at(unit);
  if (mm < 0 || mm > 1e7) throw Error("'{}' is not between 0 and 10 km", text);
  return mm;
}

std::pair<std::string, std::string> split_at_x(std::string_view text, std::string_view example) {
  const std::string lower = lower_case(text);
  const auto parts = split(lower, "x");
  if (parts.size() != 2) throw Error("'{}' is not of the form {}", text, example);
  return {std::string(parts[0]), std::string(parts[1])};
}

}  // namespace

double parse_length_mm(std::string_view text) {
  const double mm = parse_length_or_zero(text);
  if (mm < 1e-4) throw Error("'{}' must be more than zero", text);
  return mm;
}

UncertainLength parse_uncertain_length(std::string_view text, double default_error) {
  for (const std::string_view sign : {"+-", "+/-", "±"}) {
    const size_t at = text.find(sign);
    if (at == std::string_view::npos) continue;
    const double mm = parse_length_mm(text.substr(0, at));
    const std::string_view rest = trim(text.substr(at + sign.size()));
    const double error = rest.ends_with('%') ? parse_in_range(rest.substr(0, rest.size() - 1), 0, 100) / 100
                                             : parse_length_or_zero(rest) / mm;
    if (error >= 1) throw Error("the uncertainty in '{}' is as large as the length", text);
    return {.mm = mm, .error = error};
  }
  return {.mm = parse_length_mm(text), .error = default_error};
}

cv::Size2d parse_extent_mm(std::string_view text) {
  const auto [width, height] = split_at_x(text, "30mx8m");
  return {parse_length_mm(width), parse_length_mm(height)};
}

cv::Size parse_grid(std::string_view text, int lowest, int highest) {
  const auto [width, height] = split_at_x(text, "9x6");
  const cv::Size2d grid(parse_in_range(width, lowest, highest), parse_in_range(height, lowest, highest));
  if (cv::Size2d(cv::Size(grid)) != grid) throw Error("'{}' must be whole numbers", text);
  return grid;
}

double parse_in_range(std::string_view text, double lowest, double highest) {
  const auto value = parse_number(text);
  if (!value) throw Error("'{}' is not a number; write it like 1200 or 0.25", text);
  if (*value < lowest || *value > highest) throw Error("{} is not between {} and {}", text, lowest, highest);
  return *value;
}

}  // namespace hairline
