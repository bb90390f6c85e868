#include "media/srt.h"

#include "core/files.h"
#include "core/testing.h"
#include "media/video_source.h"

namespace hairline {
namespace {

Metadata one_subtitle(const std::string& text) {
  return parse_srt("1\n00:00:00,000 --> 00:00:01,000\n" + text, "a.srt").at(0).metadata;
}

TEST(Srt, EveryPublishedFileGivesItsPositionOrNone) {
  if (!fs::exists(public_data("srt"))) GTEST_SKIP() << "needs the public data";
  struct Case {
    const char* name;
    size_t subtitles;
    std::optional<cv::Point2d> first;  // Latitude and longitude.
  };
  for (const auto& [name, subtitles, first] : {Case{"matrice_300.srt", 381, {{36.6146, -6.1120}}},
                                               {"mavic_2pro_new.SRT", 500, {{-35.080155, -60.286702}}},
                                               {"mavic_air.SRT", 2, std::nullopt},
                                               {"mavic_air2.srt", 25, {{41.420684, 2.162162}}},
                                               {"mavic_pro.SRT", 468, {{-20.2533, 149.0251}}},
                                               {"p4_rtk.SRT", 55, {{-34.237922, -58.851745}}},
                                               {"p4p_sample.SRT", 5, {{47.4692, 8.2090}}}}) {
    SCOPED_TRACE(name);
    const std::vector<Telemetry> telemetry = parse_srt(read_file(public_data("srt") / name), name);
    ASSERT_EQ(telemetry.size(), subtitles);
    for (const Telemetry& subtitle : telemetry) {
      const auto& position = subtitle.metadata.position;
      ASSERT_EQ(position.has_value(), first.has_value());
      if (!first) continue;
      const double within_deg = &subtitle == telemetry.data() ? 0 : 0.02;
      EXPECT_LE(cv::norm(cv::Point2d(position->latitude, position->longitude) - *first), within_deg);
      EXPECT_EQ(position->altitude_m.has_value(), std::string(name) == "mavic_air2.srt");
    }
  }
}

TEST(Srt, ReadsBothWaysOfWritingTheLens) {
  EXPECT_EQ(one_subtitle("[focal_len : 240] [dzoom_ratio: 10000, delta:0]").focal_35mm, 24);
  EXPECT_EQ(one_subtitle("[focal_len: 24.00] [dzoom_ratio: 1.00]").focal_35mm, 24);
  const Metadata zoomed = one_subtitle("[focal_len : 240] [dzoom_ratio: 20000, delta:0]");
  EXPECT_EQ(zoomed.digital_zoom, 2);
  EXPECT_FALSE(zoomed.focal_35mm);
}

TEST(Srt, ReadsSeveralFieldsInOneBracket) {
  const Metadata metadata = one_subtitle(
      "2024-05-01 15:01:58.531\r\n[latitude: 1.5] [longitude: -2.5] [rel_alt: 3.0 abs_alt: 40.5] "
      "[gb_yaw: -12.3 gb_pitch: -30.0 gb_roll: 0.0]");
  EXPECT_EQ(metadata.position.value().altitude_m, 40.5);
  EXPECT_EQ(metadata.attitude.value().pitch_deg, -30);
  EXPECT_EQ(metadata.taken, "2024:05:01 15:01:58");
}

TEST(Srt, GivesNoPositionRatherThanAWrongOne) {
  for (const char* text : {"GPS (n/a, n/a, 0), HOME (8.2, 47.4, 5m)", "GPS(0.0000,0.0000,0)", "GPS(8.2,147.4,12)",
                           "[latitude: 41.42] [longitude: 2.1", "GPS(8,2090, 47,4692, 18)"}) {
    EXPECT_FALSE(one_subtitle(text).position) << text;
  }
  const auto telemetry = parse_srt("1\n00:01:01,000 --> 00:01:02,000\nGPS(8.2,47.4,18)\n", "a.srt");
  EXPECT_TRUE(metadata_at(telemetry, 60.5).position);
  EXPECT_FALSE(metadata_at(telemetry, 64).position);
  EXPECT_TRUE(refuses([] { parse_srt("1\n0:00 --> 0:01\nx\n", "a.srt"); }, "a.srt, line 2"));
}

TEST(VideoSource, ItsPublicNameHoldsNoSecret) {
  EXPECT_EQ(public_name("rtsp://admin:p@ss/word@camera:554/live?token=1"), "rtsp://camera:554/live");
  EXPECT_EQ(public_name("rtsp://camera/user=admin_password=1_channel=1"), "rtsp://camera/");
  EXPECT_EQ(public_name("me@home/a.mp4"), "me@home/a.mp4");
}

}  // namespace
}  // namespace hairline
