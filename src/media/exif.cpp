#include "media/exif.h"

#include <algorithm>
#include <climits>

#include "core/text.h"

namespace hairline {

Exif::Exif(std::string_view file_bytes) : data_(exif_data_new(), exif_data_unref) {
  // Left on, this option invents the tags that the standard demands.
  exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data_.get(), reinterpret_cast<const unsigned char*>(file_bytes.data()),
                      std::min<size_t>(file_bytes.size(), UINT_MAX));
}

const ExifEntry* Exif::find(ExifIfd directory, int tag) const {
  const ExifEntry* entry = exif_content_get_entry(data_->ifd[directory], static_cast<ExifTag>(tag));
  return entry != nullptr && entry->data != nullptr ? entry : nullptr;
}

std::string Exif::text(ExifIfd directory, int tag) const {
  const ExifEntry* entry = find(directory, tag);
  if (entry == nullptr) return {};
  const std::string_view bytes(reinterpret_cast<const char*>(entry->data), entry->size);
  return std::string(trim(bytes.substr(0, bytes.find('\0'))));
}

std::optional<double> Exif::number(ExifIfd directory, int tag, size_t index) const {
  const ExifEntry* entry = find(directory, tag);
  if (entry == nullptr) return std::nullopt;
  const size_t size = exif_format_get_size(entry->format);
  if ((index + 1) * size > entry->size) return std::nullopt;
  const unsigned char* bytes = entry->data + index * size;
  const ExifByteOrder order = exif_data_get_byte_order(data_.get());
  const auto ratio = [](auto fraction) -> std::optional<double> {
    if (fraction.denominator == 0) return std::nullopt;
    return static_cast<double>(fraction.numerator) / fraction.denominator;
  };
  switch (entry->format) {
    case EXIF_FORMAT_BYTE:
      return *bytes;
    case EXIF_FORMAT_SHORT:
      return exif_get_short(bytes, order);
    case EXIF_FORMAT_LONG:
      return exif_get_long(bytes, order);
    case EXIF_FORMAT_SLONG:
      return exif_get_slong(bytes, order);
    case EXIF_FORMAT_RATIONAL:
      return ratio(exif_get_rational(bytes, order));
    case EXIF_FORMAT_SRATIONAL:
      return ratio(exif_get_srational(bytes, order));
    default:
      return std::nullopt;
  }
}

int Exif::orientation() const {
  const double value = number(EXIF_IFD_0, EXIF_TAG_ORIENTATION).value_or(1);
  return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

}  // namespace hairline
