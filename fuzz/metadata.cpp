// EXIF, XMP, the camera that follows from them, and the walks over a JPEG's segments and a WebP's chunks.

#include "media/metadata.h"

#include "camera/photo_camera.h"
#include "fuzz.h"
#include "labels/photo_header.h"
#include "media/exif_writer.h"
#include "media/photo.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  const cv::Mat3b grey(6, 8, cv::Vec3b::all(128));
  const std::string jpeg = with_exif(encode_image(grey, ".jpg"), {.make = "DJI",
                                                                  .model = "FC3170",
                                                                  .taken = "2026:03:14 10:00:00",
                                                                  .orientation = 6,
                                                                  .recorded_size = {4000, 3000},
                                                                  .focal_mm = 4.5,
                                                                  .focal_35mm = 24,
                                                                  .position = GeoPosition{-33.5, 151.25, 20},
                                                                  .attitude = Attitude{90, -30, 0}});
  const std::string exif = jpeg.substr(jpeg.find("Exif"), 255);
  const std::string webp = encode_image(grey, ".webp") + "EXIF" + std::string{'\xFF', 0, 0, 0} + exif;
  return {jpeg, webp, encode_image(grey, ".png"), encode_image(grey, ".tif"),
          R"(<rdf:RDF><rdf:Description tiff:Make="DJI" drone-dji:GpsLatitude="+24.5" drone-dji:GpsLongtitude="-120.25"
  drone-dji:DewarpData="2018-09-04;3678.8,3671.8,10.1,27.2,-0.26,0.11,0.0002,0.0001,-0.03" drone-dji:DewarpFlag="0"
  drone-dji:CalibratedOpticalCenterX="2000" drone-dji:CalibratedOpticalCenterY="1500" drone-dji:LRFStatus="Normal"
  drone-dji:AbsoluteAltitude="527/100" drone-parrot:CameraYawDegree="527/100" drone-parrot:CameraPitchDegree="-78.5">
  <drone-dji:LRFTargetDistance>5.6</drone-dji:LRFTargetDistance>
  <drone-skydio:CalibratedFocalLength drone-skydio:X="2376.5"/></rdf:Description></rdf:RDF>)"};
}

void read(std::string_view input) {
  static const std::vector<KnownCamera> table = load_camera_table();
  const Metadata metadata = read_metadata(input);
  if (const auto& position = metadata.position) require(std::isfinite(position->altitude_m.value_or(0)));
  if (const auto& angles = metadata.attitude)
    require(std::isfinite(angles->yaw_deg + angles->pitch_deg + angles->roll_deg));
  if (const auto camera = find_camera(metadata, {4000, 3000}, std::nullopt, table).camera)
    require(camera->focal.x > 0 && std::isfinite(camera->focal.x + camera->centre.x));
  const cv::Size size = read_photo_header(saved("a.jpg", input)).upright;
  require(!size.empty());
  if (input.starts_with("\xFF\xD8") && size.area() < 10'000) require(decode_photo(input).size() == size);
}

}  // namespace hairline::fuzz
