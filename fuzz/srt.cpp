#include "media/srt.h"

#include "fuzz.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  return {
      "1\n00:00:00,000 --> 00:00:00,033\n2024-05-01 15:01:58.531\n[focal_len : 240] [dzoom_ratio: 10000, delta:0] "
      "[latitude: 1.5] [longtitude: -2.5] [rel_alt: 3.0 abs_alt: 40.5] [gb_yaw: -12 gb_pitch: -30 gb_roll: 0]\n\n",
      "1\r\n00:00:01,000 --> 00:00:02,000\r\nGPS (8.2, 47.4, 18), G.PRY (-25.5°, 0.0°, 110.4°)\r\n\r\n"
      "2\r\n00:00:02,000 --> 00:00:03,000\r\nGPS(36.6,-6.1,0.0M)\r\n"};
}

void read(std::string_view input) {
  const std::vector<Telemetry> telemetry = parse_srt(input, "a.srt");
  for (const Telemetry& subtitle : telemetry) {
    require(std::isfinite(subtitle.from_s + subtitle.to_s));
    const Metadata metadata = metadata_at(telemetry, subtitle.from_s);
    require(!metadata.position || checked_position(*metadata.position));
  }
}

}  // namespace hairline::fuzz
