#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hairline {

/// The XMP properties of a file, whether written as attributes or as elements. A property is named by its customary
/// prefix, as in `drone-dji:GimbalYawDegree`; a field of a structure follows a dot, without a prefix.
class Xmp {
 public:
  explicit Xmp(std::string_view file_bytes);

  [[nodiscard]] std::string text(const std::string& name) const;
  /// Reads fractions such as `527/100` too.
  [[nodiscard]] std::optional<double> number(const std::string& name) const;

 private:
  std::map<std::string, std::string> properties_;
};

}  // namespace hairline
