#include "core/testing.h"
#include "media/exif_writer.h"
#include "media/photo.h"

namespace hairline {

TEST(Metadata, AnExifPositionOfZerosIsNone) {
  const std::string jpeg = encode_image(cv::Mat1b(8, 8, 128), ".jpg");
  EXPECT_FALSE(read_metadata(with_exif(jpeg, {.position = GeoPosition{0, 0, 12}})).position);
  EXPECT_NEAR(read_metadata(with_exif(jpeg, {.position = GeoPosition{0, -6.5}})).position.value().longitude, -6.5,
              1e-7);
}

TEST(Metadata, EveryPublishedPhotoGivesWhatItsTagsHold) {
  if (!fs::exists(public_data("metadata"))) GTEST_SKIP() << "needs the public data";
  const auto read = [](const char* name) {
    const Metadata m = read_metadata(read_file(public_data("metadata") / name));
    const GeoPosition& at = m.position.value();
    return std::format("{} {}, {}, {}x{}, {} mm as {} x{}; at {:.6f} {:.6f} {}{}; aimed {} {}; range {}{}", m.make,
                       m.model, m.taken, m.recorded_size.width, m.recorded_size.height, m.focal_mm.value(),
                       m.focal_35mm.value(), m.digital_zoom, at.latitude, at.longitude, at.altitude_m.value(),
                       m.rtk ? " RTK" : "", m.attitude.value().yaw_deg, m.attitude.value().pitch_deg,
                       m.laser_range_m.value_or(0), m.thermal ? "; thermal" : "");
  };
  EXPECT_EQ(read("H20N_DJI_0006_R.JPG"),
            "DJI ZH20N, 2022:03:24 17:37:59, 640x512, 6 mm as 29 x8; at 22.596196 114.007268 90.337; "
            "aimed -106.6 -32.9; range 79.572; thermal");
  EXPECT_EQ(read("H20T1.JPG"),
            "DJI ZH20T, 2022:07:21 10:38:58, 640x512, 13.5 mm as 58 x1; at 30.133225 120.396122 30.52 RTK; "
            "aimed -88.4 -45; range 5.676; thermal");
  EXPECT_EQ(read("mavic2pro-resized.jpg"),
            "Hasselblad L1D-20c, 2019:10:03 09:10:11, 5472x3648, 10.26 mm as 28 x1; at 47.354184 10.191315 1252.12; "
            "aimed -127.1 1; range 0");
  EXPECT_EQ(read("phantom3-DJI_0031.JPG"),
            "DJI FC300S, 2016:06:23 16:33:34, 4000x2250, 3.61 mm as 20 x1; at 46.842371 -91.993954 198.71; "
            "aimed 41.4 -89.9; range 0");
}

}  // namespace hairline
