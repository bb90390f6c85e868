#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "core/files.h"
#include "core/testing.h"
#include "media/exif_writer.h"
#include "media/orientation.h"
#include "media/photo.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

std::string noise_jpeg() {
  cv::Mat3b image(48, 64);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 255);
  return encode_image(image, ".jpg");
}

Metadata from_xmp(const std::string& description) { return read_metadata("<rdf:RDF>" + description + "</rdf:RDF>"); }

}  // namespace

TEST(Photo, EveryOrientationComesOutAsOpenCVHasIt) {
  for (int tag = 1; tag <= 8; ++tag) {
    const std::string file = with_exif(noise_jpeg(), {.orientation = tag});
    const cv::Mat3b upright = decode_photo(file);
    EXPECT_EQ(cv::norm(upright, cv::imdecode(std::vector<uchar>(file.begin(), file.end()), cv::IMREAD_COLOR)), 0)
        << tag;
    EXPECT_EQ(cv::norm(Orientation(tag).stored(upright), decode_photo(noise_jpeg())), 0) << tag;
  }
}

TEST(Photo, BytesAfterTheImageAreFineButMissingOnesAreNot) {
  const std::string jpeg = noise_jpeg();
  EXPECT_EQ(decode_photo(jpeg + jpeg).size(), cv::Size(64, 48));
  EXPECT_THROW(decode_photo(jpeg.substr(0, jpeg.size() - 200)), UnreadablePhoto);
  EXPECT_THROW(decode_photo(jpeg.substr(0, jpeg.size() - 200) + "\xFF\xD9"), UnreadablePhoto);
  EXPECT_THROW(decode_photo("not a photo"), UnreadablePhoto);
}

TEST(Metadata, ReadsDjiAsAttributesOrElements) {
  const Metadata metadata = from_xmp(R"(<rdf:Description drone-dji:GpsLatitude="+24.5" drone-dji:GpsLongtitude="-120.25"
      drone-dji:SelfData="" drone-dji:LRFStatus="Normal" drone-dji:GimbalYawDegree="+92.90">
      <drone-dji:GimbalPitchDegree>-60.00</drone-dji:GimbalPitchDegree>
      <drone-dji:LRFTargetDistance>5.676</drone-dji:LRFTargetDistance></rdf:Description>)");
  EXPECT_EQ(metadata.position.value().longitude, -120.25);
  EXPECT_EQ(metadata.attitude.value().yaw_deg, 92.9);
  EXPECT_EQ(metadata.attitude.value().pitch_deg, -60);
  EXPECT_EQ(metadata.laser_range_m, 5.676);
}

TEST(Metadata, ZerosAndInvalidRangesAreUnknown) {
  const Metadata metadata = from_xmp(R"(<rdf:Description drone-dji:GpsLatitude="0" drone-dji:GpsLongitude="0"
      drone-dji:GimbalYawDegree="+0.00" drone-dji:GimbalPitchDegree="+0.00" drone-dji:GimbalRollDegree="+0.00"
      drone-dji:LRFStatus="TooClose" drone-dji:LRFTargetDistance="3.0"/>)");
  EXPECT_FALSE(metadata.position || metadata.attitude || metadata.laser_range_m);
}

TEST(Metadata, ReadsSkydiosStructuresAndParrotsFractions) {
  const Metadata skydio = from_xmp(R"(<rdf:Description>
      <drone-skydio:CameraOrientationFLU drone-skydio:Pitch="12" drone-skydio:Yaw="1"/>
      <drone-skydio:CameraOrientationNED drone-skydio:Roll="0.5" drone-skydio:Pitch="-12" drone-skydio:Yaw="89"/>
      <drone-skydio:CalibratedFocalLength rdf:parseType="Resource"><drone-skydio:X>2376.5</drone-skydio:X>
      </drone-skydio:CalibratedFocalLength></rdf:Description>)");
  EXPECT_EQ(skydio.attitude.value().pitch_deg, -12);
  EXPECT_EQ(skydio.maker_focal_px, 2376.5);
  const Metadata parrot =
      from_xmp(R"(<rdf:Description drone-parrot:CameraYawDegree="527/100" drone-parrot:CameraPitchDegree="-78.5"/>)");
  EXPECT_EQ(parrot.attitude.value().yaw_deg, 5.27);
}

TEST(PhotoFiles, ACardIsListedOnceWithNamesThatDiffer) {
  const Scratch scratch;
  for (const char* name : {"a/DJI_1.JPG", "a/DJI_1.png", "a/._DJI_1.JPG", "a/Thumbs.db", "a/DJI_1.DNG", "b/DJI_1.JPG"})
    write_file(scratch / name, "");
  const auto photos = find_photos({scratch / "b", scratch / "a", scratch / "a/DJI_1.JPG"});
  EXPECT_EQ(companion_names(photos, ".png"),
            (std::vector<fs::path>{"a/DJI_1.JPG.png", "a/DJI_1.png.png", "b/DJI_1.png"}));
}

}  // namespace hairline
