#include "core/unit_system.h"

#include <chrono>
#include <cmath>
#include <map>

#include "core/error.h"
#include "core/text.h"

namespace hairline {
namespace {

constexpr double kFootMm = 304.8;

/// The number that `text` starts with, and what follows it in lower case.
std::pair<std::optional<double>, std::string> number_and_unit(std::string_view text) {
  text = trim(text);
  const size_t unit_start = std::min(text.find_first_not_of("+-0123456789."), text.size());
  return {parse_number(text.substr(0, unit_start)), lower_case(trim(text.substr(unit_start)))};
}

}  // namespace

std::string Unit::figure(double mm) const { return std::format("{:.{}f}", of(mm), decimals); }

std::string Unit::text(double mm) const { return std::format("{} {}", figure(mm), name); }

UnitSystem UnitSystem::named(std::string_view name) {
  if (name == "metric") return {};
  if (name != "us") throw UsageError("there are no units '{}'; choose from metric, us", name);
  return {.name = "us",
          .width = {"in", 25.4, 3},
          .length = {"ft", kFootMm, 2},
          .extent = {"ft", kFootMm, 2},
          .area = {"ft2", kFootMm * kFootMm, 1}};
}

std::string UnitSystem::temperature(double celsius) const {
  const double tenths = std::round(10 * (is_us() ? 32 + 1.8 * celsius : celsius));
  return std::format("{:g} °{}", tenths / 10 + 0, is_us() ? 'F' : 'C');
}

double parse_temperature_c(std::string_view text) {
  const auto [number, unit] = number_and_unit(text);
  const bool fahrenheit = unit == "f" || unit == "°f";
  if (!number || (!fahrenheit && unit != "c" && unit != "°c"))
    throw Error("'{}' is not a temperature; write it like 12C, -3.5C or 54F", text);
  const double celsius = fahrenheit ? (*number - 32) / 1.8 : *number;
  if (celsius < -70 || celsius > 90) throw Error("'{}' is not between -70 and 90 degrees Celsius", text);
  return celsius;
}

double parse_area_mm2(std::string_view text) {
  constexpr double kSquareFoot = kFootMm * kFootMm;
  static const std::map<std::string, double> sizes = {
      {"m2", 1e6},          {"m²", 1e6},           {"m^2", 1e6},           {"sq m", 1e6},      {"ft2", kSquareFoot},
      {"ft²", kSquareFoot}, {"ft^2", kSquareFoot}, {"sq ft", kSquareFoot}, {"sf", kSquareFoot}};
  const auto [number, unit] = number_and_unit(text);
  if (!number || !sizes.contains(unit))
    throw Error("'{}' is not an area; write it like 120m2 or 1300ft2, with a decimal point and no comma", text);
  const double area = *number * sizes.at(unit);
  if (area <= 0 || area > 1e13) throw Error("'{}' is not between 0 and 10 square kilometres", text);
  return area;
}

std::string parse_date(std::string_view text) {
  const auto parts = split(trim(text), "-/.:");
  const auto is_whole = [&](size_t i) { return parts[i].find_first_not_of("0123456789") == std::string_view::npos; };
  if (parts.size() == 3 && parts[0].size() == 4 && parts[1].size() <= 2 && parts[2].size() <= 2 && is_whole(0) &&
      is_whole(1) && is_whole(2)) {
    const auto part = [&](size_t i) { return static_cast<int>(*parse_number(parts[i])); };
    if ((std::chrono::year(part(0)) / part(1) / part(2)).ok())
      return std::format("{:04}-{:02}-{:02}", part(0), part(1), part(2));
  }
  throw Error("'{}' is not a date; write it year first, like 2026-03-14", text);
}

}  // namespace hairline
