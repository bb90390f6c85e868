#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hairline {

/// A unit that people read a figure in.
struct Unit {
  std::string_view name;
  double size;  ///< In millimetres, or square millimetres.
  int decimals;

  [[nodiscard]] double of(double mm) const { return mm / size; }
  /// "0.30", without the unit's name.
  [[nodiscard]] std::string figure(double mm) const;
  /// "0.30 mm".
  [[nodiscard]] std::string text(double mm) const;
};

/// The units of a report. Everything is worked out in millimetres.
struct UnitSystem {
  std::string_view name = "metric";
  Unit width{"mm", 1, 2};
  Unit length{"mm", 1, 0};    ///< Of one crack, or between two.
  Unit extent{"m", 1000, 2};  ///< Of a face or an element.
  Unit area{"m2", 1e6, 2};

  /// `metric` or `us`.
  static UnitSystem named(std::string_view name);
  [[nodiscard]] bool is_us() const { return name == "us"; }
  /// "12 °C" or "54 °F".
  [[nodiscard]] std::string temperature(double celsius) const;
};

/// A temperature with its unit, such as `12C`, `-3 °C` or `54F`, in degrees Celsius.
double parse_temperature_c(std::string_view text);

/// A positive area with its unit, such as `120m2` or `1300 ft²`, in square millimetres.
double parse_area_mm2(std::string_view text);

/// A day of the calendar, which must be written year first, as 2026-03-14. Any other order is ambiguous.
std::string parse_date(std::string_view text);

}  // namespace hairline
