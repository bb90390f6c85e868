#pragma once

#include <libexif/exif-data.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace hairline {

/// The EXIF tags of a JPEG file. Missing and damaged tags read as absent.
class Exif {
 public:
  explicit Exif(std::string_view file_bytes);

  [[nodiscard]] std::string text(ExifIfd directory, int tag) const;
  [[nodiscard]] std::optional<double> number(ExifIfd directory, int tag, size_t index = 0) const;
  /// 1 to 8; 1 is upright as stored.
  [[nodiscard]] int orientation() const;

 private:
  [[nodiscard]] const ExifEntry* find(ExifIfd directory, int tag) const;

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_;
};

}  // namespace hairline
