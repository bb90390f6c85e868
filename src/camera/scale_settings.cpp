#include "camera/scale_settings.h"

#include "core/text.h"

namespace hairline {
namespace {

cv::Point2d parse_tilt(const std::string& text) {
  constexpr double kMaxTilt = 70;
  const auto angles = split(text, "/");
  if (angles.empty() || angles.size() > 2) throw Error("'{}' is not of the form 30 or 30/-10", text);
  return {angles.size() == 2 ? parse_in_range(angles[1], -kMaxTilt, kMaxTilt) : 0,
          parse_in_range(angles[0], -kMaxTilt, kMaxTilt)};
}

KnownLength parse_known_length(const std::string& text) {
  constexpr double kMinSpanPx = 20;
  const size_t colon = text.rfind(':');
  const auto fields = split(std::string_view(text).substr(colon + 1), ",=");
  if (colon == std::string::npos || fields.size() != 5)
    throw Error("'{}' is not of the form photo.jpg:x1,y1,x2,y2=500mm", text);
  const auto coordinate = [&](size_t i) { return parse_in_range(fields[i], 0, 1e6); };
  KnownLength known{.photo = text.substr(0, colon),
                    .from = {coordinate(0), coordinate(1)},
                    .to = {coordinate(2), coordinate(3)},
                    .length = parse_uncertain_length(fields[4], 0.01)};
  if (cv::norm(known.to - known.from) < kMinSpanPx)
    throw Error("the points of '{}' are under {} pixels apart", text, kMinSpanPx);
  return known;
}

}  // namespace

const std::vector<ScaleKey>& scale_keys() {
  using Text = const std::string&;
  static const std::vector<ScaleKey> keys = {
      {"gsd", "LENGTH", "The size of a pixel on the surface, as 0.2mm. It carries 5 % unless given as 0.2mm+-2%",
       [](ScaleSettings& s, Text text) { s.gsd = parse_uncertain_length(text, 0.05); }},
      {"distance", "LENGTH", "From the camera to the photo's centre, as 2m. It carries 15 % unless given as 2m+-0.1m",
       [](ScaleSettings& s, Text text) { s.distance = parse_uncertain_length(text, 0.15); }},
      {"tilt", "UP[/RIGHT]", "Degrees that the camera is aimed off square: 30 is up, -30 down, 0/30 to the right",
       [](ScaleSettings& s, Text text) { s.tilt_deg = parse_tilt(text); }},
      {"marker", "LENGTH", "The side of the black square of an ArUco marker on the surface, as 100mm",
       [](ScaleSettings& s, Text text) { s.marker = parse_uncertain_length(text, 0.01); }},
      {"known-length", "POINTS", "Two points of a photo and their distance, as photo.jpg:x1,y1,x2,y2=500mm; repeatable",
       [](ScaleSettings& s, Text text) { s.known_lengths.push_back(parse_known_length(text)); }, true},
      {"camera", "PATH", "A calibration from 'hairline calibrate'",
       [](ScaleSettings& s, Text text) { s.camera = text; }},
  };
  return keys;
}

}  // namespace hairline
