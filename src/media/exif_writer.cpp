#include "media/exif_writer.h"

#include <libexif/exif-data.h>

#include <cstdlib>
#include <format>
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

void add_position(ExifData& data, const GeoPosition& position) {
  const auto angle = [&](int tag, int hemisphere_tag, double degrees, std::string_view hemispheres) {
    *add_tag(data, EXIF_IFD_GPS, static_cast<ExifTag>(hemisphere_tag), EXIF_FORMAT_ASCII, 2) =
        hemispheres[degrees < 0 ? 1 : 0];
    unsigned char* parts = add_tag(data, EXIF_IFD_GPS, static_cast<ExifTag>(tag), EXIF_FORMAT_RATIONAL, 3);
    const int64_t microseconds = std::llround(std::abs(degrees) * 3600e6);
    exif_set_rational(parts, kOrder, {static_cast<ExifLong>(microseconds / 3'600'000'000), 1});
    exif_set_rational(parts + 8, kOrder, {static_cast<ExifLong>(microseconds / 60'000'000 % 60), 1});
    exif_set_rational(parts + 16, kOrder, {static_cast<ExifLong>(microseconds % 60'000'000), 1'000'000});
  };
  angle(EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF, position.latitude, "NS");
  angle(EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF, position.longitude, "EW");
  if (!position.altitude_m) return;
  *add_tag(data, EXIF_IFD_GPS, static_cast<ExifTag>(EXIF_TAG_GPS_ALTITUDE_REF), EXIF_FORMAT_BYTE, 1) =
      *position.altitude_m < 0 ? 1 : 0;
  exif_set_rational(add_tag(data, EXIF_IFD_GPS, static_cast<ExifTag>(EXIF_TAG_GPS_ALTITUDE), EXIF_FORMAT_RATIONAL, 1),
                    kOrder, {static_cast<ExifLong>(std::llround(std::abs(*position.altitude_m) * 1000)), 1000});
}

std::string segment(const std::string& body) {
  const size_t size = body.size() + 2;
  return std::string{'\xFF', '\xE1', static_cast<char>(size / 256), static_cast<char>(size % 256)} + body;
}

std::string xmp_segment(const Attitude& attitude) {
  return segment(std::string("http://ns.adobe.com/xap/1.0/") + '\0' +
                 std::format(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/">)"
                             R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
                             R"(<rdf:Description xmlns:drone-dji="http://www.dji.com/drone-dji/1.0/" )"
                             R"(drone-dji:GimbalYawDegree="{}" drone-dji:GimbalPitchDegree="{}" )"
                             R"(drone-dji:GimbalRollDegree="{}"/></rdf:RDF></x:xmpmeta>)",
                             attitude.yaw_deg, attitude.pitch_deg, attitude.roll_deg));
}

}  // namespace

std::string with_exif(std::string_view jpeg, const Metadata& metadata) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(), exif_data_unref);
  exif_data_set_byte_order(data.get(), kOrder);
  const auto text = [&](ExifIfd directory, ExifTag tag, const std::string& value) {
    if (value.empty()) return;
    std::ranges::copy(value, add_tag(*data, directory, tag, EXIF_FORMAT_ASCII, value.size() + 1));
  };
  const auto whole = [&](ExifIfd directory, ExifTag tag, int value) {
    exif_set_short(add_tag(*data, directory, tag, EXIF_FORMAT_SHORT, 1), kOrder, value);
  };
  const auto fraction = [&](ExifTag tag, std::optional<double> value) {
    if (!value) return;
    exif_set_rational(add_tag(*data, EXIF_IFD_EXIF, tag, EXIF_FORMAT_RATIONAL, 1), kOrder,
                      {static_cast<ExifLong>(std::lround(*value * 1000)), 1000});
  };
  text(EXIF_IFD_0, EXIF_TAG_MAKE, metadata.make);
  text(EXIF_IFD_0, EXIF_TAG_MODEL, metadata.model);
  text(EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL, metadata.taken);
  whole(EXIF_IFD_0, EXIF_TAG_ORIENTATION, metadata.orientation);
  whole(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, metadata.recorded_size.width);
  whole(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, metadata.recorded_size.height);
  whole(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT, 4);  // Millimetres.
  fraction(EXIF_TAG_FOCAL_LENGTH, metadata.focal_mm);
  fraction(EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, metadata.sensor_px_per_mm);
  fraction(EXIF_TAG_DIGITAL_ZOOM_RATIO, metadata.digital_zoom);
  if (metadata.focal_35mm) whole(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM, cvRound(*metadata.focal_35mm));
  if (metadata.position) add_position(*data, *metadata.position);

  unsigned char* bytes = nullptr;
  unsigned size = 0;
  exif_data_save_data(data.get(), &bytes, &size);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  return "\xFF\xD8" + segment({bytes, bytes + size}) + (metadata.attitude ? xmp_segment(*metadata.attitude) : "") +
         std::string(jpeg.substr(2));
}

}  // namespace hairline
