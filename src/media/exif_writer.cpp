#include "media/exif_writer.h"

#include <libexif/exif-data.h>

#include <cstdlib>
#include <memory>

namespace hairline {
namespace {

constexpr ExifByteOrder kOrder = EXIF_BYTE_ORDER_INTEL;

/// Returns the zeroed bytes of a new tag, which `data` owns.
unsigned char* add_tag(ExifData& data, ExifIfd directory, ExifTag tag, ExifFormat format, size_t count) {
  const std::unique_ptr<ExifMem, decltype(&exif_mem_unref)> memory(exif_mem_new_default(), exif_mem_unref);
  const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> entry(exif_entry_new_mem(memory.get()),
                                                                      exif_entry_unref);
  entry->tag = tag;
  entry->format = format;
  entry->components = count;
  entry->size = count * exif_format_get_size(format);
  entry->data = static_cast<unsigned char*>(exif_mem_alloc(memory.get(), entry->size));
  exif_content_add_entry(data.ifd[directory], entry.get());
  return entry->data;
}

}  // namespace

std::string with_exif(std::string_view jpeg, const Metadata& metadata) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(), exif_data_unref);
  exif_data_set_byte_order(data.get(), kOrder);
  const auto text = [&](ExifTag tag, const std::string& value) {
    std::ranges::copy(value, add_tag(*data, EXIF_IFD_0, tag, EXIF_FORMAT_ASCII, value.size() + 1));
  };
  const auto whole = [&](ExifIfd directory, ExifTag tag, int value) {
    exif_set_short(add_tag(*data, directory, tag, EXIF_FORMAT_SHORT, 1), kOrder, value);
  };
  const auto fraction = [&](ExifTag tag, std::optional<double> value) {
    if (!value) return;
    exif_set_rational(add_tag(*data, EXIF_IFD_EXIF, tag, EXIF_FORMAT_RATIONAL, 1), kOrder,
                      {static_cast<ExifLong>(std::lround(*value * 1000)), 1000});
  };
  text(EXIF_TAG_MAKE, metadata.make);
  text(EXIF_TAG_MODEL, metadata.model);
  whole(EXIF_IFD_0, EXIF_TAG_ORIENTATION, metadata.orientation);
  whole(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, metadata.recorded_size.width);
  whole(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, metadata.recorded_size.height);
  whole(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT, 4);  // Millimetres.
  fraction(EXIF_TAG_FOCAL_LENGTH, metadata.focal_mm);
  fraction(EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, metadata.sensor_px_per_mm);
  fraction(EXIF_TAG_DIGITAL_ZOOM_RATIO, metadata.digital_zoom);

  unsigned char* bytes = nullptr;
  unsigned size = 0;
  exif_data_save_data(data.get(), &bytes, &size);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  const std::string header = {
      '\xFF', '\xD8', '\xFF', '\xE1', static_cast<char>((size + 2) / 256), static_cast<char>((size + 2) % 256)};
  return header + std::string(bytes, bytes + size) + std::string(jpeg.substr(2));
}

}  // namespace hairline
