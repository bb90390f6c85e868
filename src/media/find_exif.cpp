#include "media/find_exif.h"

#include "media/heif.h"

namespace hairline {
namespace {

using namespace std::string_view_literals;

/// What a JPEG has before the TIFF structure, and libexif wants. Some writers put it in a WebP too.
constexpr std::string_view kLabel = "Exif\0\0"sv;

Exif from_tiff(std::string_view tiff) {
  return Exif(std::string(tiff.starts_with(kLabel) ? "" : kLabel).append(tiff.substr(0, UINT16_MAX)));
}

/// Each chunk is a name, a size and a body that is padded to an even length.
std::string_view webp_exif(std::string_view bytes) {
  for (size_t at = 12; at + 8 <= bytes.size();) {
    const size_t size = exif_get_long(reinterpret_cast<const unsigned char*>(&bytes[at + 4]), EXIF_BYTE_ORDER_INTEL);
    if (bytes.substr(at, 4) == "EXIF") return bytes.substr(at + 8, size);
    at += 8 + size + size % 2;
  }
  return {};
}

}  // namespace

bool is_webp(std::string_view bytes) { return bytes.size() > 12 && bytes.substr(8, 4) == "WEBP"; }

Exif find_exif(std::string_view file_bytes) {
  if (is_heif(file_bytes)) return from_tiff(heif_exif(file_bytes));
  if (is_webp(file_bytes)) return from_tiff(webp_exif(file_bytes));
  if (file_bytes.starts_with("II*\0"sv) || file_bytes.starts_with("MM\0*"sv)) return from_tiff(file_bytes);
  return Exif(file_bytes);
}

}  // namespace hairline
