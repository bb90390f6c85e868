#include "media/metadata.h"

#include "core/text.h"
#include "media/find_exif.h"
#include "media/xmp.h"

namespace hairline {
namespace {

/// Cameras write 0 for what they do not know.
std::optional<double> positive(std::optional<double> value) { return value > 0 && value < 1e6 ? value : std::nullopt; }

std::optional<double> either(std::optional<double> first, std::optional<double> second) {
  return first ? first : second;
}

std::optional<double> exif_degrees(const Exif& exif, int tag, int hemisphere_tag) {
  const auto whole = exif.number(EXIF_IFD_GPS, tag);
  if (!whole) return std::nullopt;
  const std::string hemisphere = exif.text(EXIF_IFD_GPS, hemisphere_tag);
  const double value = *whole + exif.number(EXIF_IFD_GPS, tag, 1).value_or(0) / 60 +
                       exif.number(EXIF_IFD_GPS, tag, 2).value_or(0) / 3600;
  return hemisphere == "S" || hemisphere == "W" ? -value : value;
}

std::optional<GeoPosition> read_position(const Exif& exif, const Xmp& xmp) {
  const auto latitude = either(either(xmp.number("drone-dji:GpsLatitude"), xmp.number("drone-skydio:Latitude")),
                               exif_degrees(exif, EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF));
  const auto longitude = either(either(xmp.number("drone-dji:GpsLongitude"), xmp.number("drone-dji:GpsLongtitude")),
                                either(xmp.number("drone-skydio:Longitude"),
                                       exif_degrees(exif, EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF)));
  if (!latitude || !longitude) return std::nullopt;
  auto altitude = exif.number(EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE);
  if (altitude && exif.number(EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE_REF) == 1) *altitude *= -1;
  return checked_position({*latitude, *longitude, either(xmp.number("drone-dji:AbsoluteAltitude"), altitude)});
}

std::optional<Attitude> read_attitude(const Xmp& xmp) {
  for (const auto& [before, after] :
       {std::pair("drone-dji:Gimbal", "Degree"), std::pair("drone-parrot:Camera", "Degree"),
        std::pair("drone-skydio:CameraOrientationNED.", "")}) {
    const auto angle = [&](const char* axis) { return xmp.number(std::string(before) + axis + after); };
    const auto yaw = angle("Yaw");
    const auto pitch = angle("Pitch");
    const double roll = angle("Roll").value_or(0);
    // The Mini 2 writes three zeros for unknown.
    if (yaw && pitch && (*yaw != 0 || *pitch != 0 || roll != 0)) return Attitude{*yaw, *pitch, roll};
  }
  return std::nullopt;
}

std::vector<double> read_dewarp(const Xmp& xmp) {
  const std::string text = xmp.text("drone-dji:DewarpData");
  std::vector<double> values;
  for (const std::string_view word : split(std::string_view(text).substr(text.find(';') + 1), ",")) {
    if (const auto value = parse_number(word)) values.push_back(*value);
  }
  return values.size() == 9 && values[0] > 0 && values[1] > 0 ? values : std::vector<double>();
}

cv::Size read_recorded_size(const Exif& exif, const Xmp& xmp) {
  const auto side = [&](int tag, const std::string& axis) {
    const double from_centre = 2 * positive(xmp.number("drone-dji:CalibratedOpticalCenter" + axis)).value_or(0);
    return cvRound(from_centre > 0 ? from_centre : positive(exif.number(EXIF_IFD_EXIF, tag)).value_or(0));
  };
  return {side(EXIF_TAG_PIXEL_X_DIMENSION, "X"), side(EXIF_TAG_PIXEL_Y_DIMENSION, "Y")};
}

std::optional<double> read_sensor_resolution(const Exif& exif) {
  const auto per_unit = positive(exif.number(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION));
  const double unit = exif.number(EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT).value_or(2);
  if (!per_unit || unit < 2 || unit > 4) return std::nullopt;
  return *per_unit / (unit == 2 ? 25.4 : unit == 3 ? 10 : 1);
}

bool is_thermal(const Xmp& xmp) {
  return xmp.text("drone-dji:ImageSource") == "InfraredCamera" || xmp.text("Camera:BandName") == "LWIR";
}

}  // namespace

std::optional<GeoPosition> checked_position(const GeoPosition& position) {
  const bool on_globe = std::abs(position.latitude) <= 90 && std::abs(position.longitude) <= 180;
  return on_globe && (position.latitude != 0 || position.longitude != 0) ? std::optional(position) : std::nullopt;
}

Metadata read_metadata(std::string_view file_bytes) {
  const Exif exif = find_exif(file_bytes);
  const Xmp xmp(file_bytes);
  const auto name = [&](int tag, const std::string& property) {
    const std::string text = exif.text(EXIF_IFD_0, tag);
    return text.empty() ? xmp.text(property) : text;
  };
  const auto lens = [&](int tag) { return positive(exif.number(EXIF_IFD_EXIF, tag)); };
  const bool laser_valid = xmp.text("drone-dji:LRFStatus") == "Normal";
  return {.make = name(EXIF_TAG_MAKE, "tiff:Make"),
          .model = name(EXIF_TAG_MODEL, "tiff:Model"),
          .taken = exif.text(EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL),
          .orientation = exif.orientation(),
          .recorded_size = read_recorded_size(exif, xmp),
          .focal_mm = lens(EXIF_TAG_FOCAL_LENGTH),
          .focal_35mm = lens(EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM),
          .sensor_px_per_mm = read_sensor_resolution(exif),
          .digital_zoom = std::max(1., lens(EXIF_TAG_DIGITAL_ZOOM_RATIO).value_or(1)),
          .maker_focal_px = positive(either(xmp.number("drone-dji:CalibratedFocalLength"),
                                            xmp.number("drone-skydio:CalibratedFocalLength.X"))),
          .dewarp = read_dewarp(xmp),
          .dewarped = xmp.number("drone-dji:DewarpFlag") == 1,
          .thermal = is_thermal(xmp),
          .position = read_position(exif, xmp),
          .rtk = xmp.number("drone-dji:RtkFlag") == 50,
          .attitude = read_attitude(xmp),
          .laser_range_m = laser_valid ? positive(xmp.number("drone-dji:LRFTargetDistance")) : std::nullopt};
}

}  // namespace hairline
