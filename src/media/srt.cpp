#include "media/srt.h"

#include <algorithm>

#include "core/text.h"
#include "core/text_file.h"

namespace hairline {
namespace {

std::string_view skip_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// What follows the whole word `key` and its `opening` sign, up to any of the `closing` ones.
std::string_view value_of(std::string_view text, std::string_view key, char opening, std::string_view closing) {
  for (size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const bool inside_word = at > 0 && ((text[at - 1] >= 'a' && text[at - 1] <= 'z') || text[at - 1] == '_');
    const std::string_view rest = skip_spaces(text.substr(at + key.size()));
    if (inside_word || !rest.starts_with(opening)) continue;
    const std::string_view value = skip_spaces(rest.substr(1));
    const size_t end = value.find_first_of(closing);
    return end == std::string_view::npos ? "" : value.substr(0, end);  // A file that is cut short may lack digits.
  }
  return {};
}

/// As in `[latitude : 41.42]` or `[rel_alt: 1.2 abs_alt: 30.1]`.
std::string_view field(std::string_view text, std::string_view key) { return value_of(text, key, ':', "] \t"); }

/// As in `GPS (8.2090, 47.4692, 18)`.
std::vector<std::string_view> triple(std::string_view text, std::string_view key) {
  auto parts = split(value_of(text, key, '(', ")"), ",");
  return parts.size() == 3 ? parts : std::vector<std::string_view>(3);
}

std::optional<GeoPosition> read_position(std::string_view text) {
  const auto either = [&](std::string_view key, std::string_view other) {
    return parse_number(field(text, key).empty() ? field(text, other) : field(text, key));
  };
  auto latitude = parse_number(field(text, "latitude"));
  auto longitude = either("longitude", "longtitude");
  if (const auto gps = triple(text, "gps"); !latitude) {
    // Most models write longitude, latitude and a count of satellites. The Matrice 300 starts with the latitude, and
    // ends with a figure in metres, which is not its height.
    const bool latitude_first = trim(gps[2]).ends_with('m');
    latitude = parse_number(gps[latitude_first ? 0 : 1]);
    longitude = parse_number(gps[latitude_first ? 1 : 0]);
  }
  if (!latitude || !longitude) return std::nullopt;
  return checked_position({*latitude, *longitude, either("abs_alt", "altitude")});
}

std::optional<Attitude> read_attitude(std::string_view text) {
  const auto gimbal = triple(text, "g.pry");
  const auto angle = [&](size_t place, std::string_view key) {
    return parse_number(gimbal[place].empty() ? field(text, key) : gimbal[place].substr(0, gimbal[place].find("°")));
  };
  const auto pitch = angle(0, "gb_pitch");
  const auto roll = angle(1, "gb_roll");
  const auto yaw = angle(2, "gb_yaw");
  return pitch && roll && yaw ? std::optional(Attitude{*yaw, *pitch, *roll}) : std::nullopt;
}

/// Older models write whole numbers: tenths of a millimetre, and ten thousand for no zoom.
void read_lens(std::string_view text, Metadata& metadata) {
  const auto scaled = [](std::string_view value, double whole_unit) {
    return parse_number(value).value_or(0) * (value.find('.') == std::string_view::npos ? whole_unit : 1);
  };
  metadata.digital_zoom = std::clamp(scaled(value_of(text, "dzoom_ratio", ':', "], "), 1e-4), 1., 1000.);
  // With digital zoom, it is not known whether the focal length counts that in.
  const double focal = scaled(field(text, "focal_len"), 0.1);
  if (focal >= 10 && focal <= 2000 && metadata.digital_zoom == 1) metadata.focal_35mm = focal;
}

/// As 00:01:02,040.
std::optional<double> parse_time(std::string_view text) {
  std::string digits(trim(text));
  std::ranges::replace(digits, ',', '.');
  const auto parts = split(digits, ":");
  double seconds = 0;
  for (const std::string_view part : parts) seconds = 60 * seconds + parse_number(part).value_or(NAN);
  return parts.size() == 3 && seconds >= 0 && seconds < 1e9 ? std::optional(seconds) : std::nullopt;
}

/// The date and time in a subtitle, in EXIF's form.
std::string read_date(std::string_view text) {
  constexpr std::string_view kForm = "9999:99:99 99:99:99";
  const auto fits = [](char c, char form) { return (c >= '0' && c <= '9') == (form == '9'); };
  const auto found = std::ranges::search(text, kForm, fits);
  std::string date(found.begin(), found.end());
  if (!date.empty()) date[4] = date[7] = ':';
  return date;
}

}  // namespace

std::vector<Telemetry> parse_srt(std::string_view text, const std::string& origin) {
  constexpr std::string_view kArrow = "-->";
  const std::string lower = lower_case(text);
  const std::string_view all = lower;
  std::vector<Telemetry> telemetry;
  for (size_t arrow = all.find(kArrow), next = 0; arrow != std::string_view::npos; arrow = next) {
    next = all.find(kArrow, arrow + 1);
    const size_t end = all.substr(0, next).find_first_of("\r\n", arrow);
    if (end == std::string_view::npos) continue;
    const size_t start = all.find_last_of("\r\n", arrow) + 1;
    const auto from = parse_time(all.substr(start, arrow - start));
    const auto to = parse_time(all.substr(arrow + kArrow.size(), end - arrow - kArrow.size()));
    if (!from || !to) {
      throw Error("{}, line {}: the times are not of the form 00:00:01,000 --> 00:00:02,000", origin,
                  line_at(all, arrow));
    }
    const std::string_view body = all.substr(end, next - end);
    Metadata metadata{.taken = read_date(body), .position = read_position(body), .attitude = read_attitude(body)};
    read_lens(body, metadata);
    telemetry.push_back({*from, *to, std::move(metadata)});
  }
  if (telemetry.empty() && !trim(text).empty())
    throw Error("{}: {}", origin, utf8_length(text) < text.size() ? kNotUtf8 : "it holds no SRT subtitles");
  std::ranges::stable_sort(telemetry, {}, &Telemetry::from_s);
  return telemetry;
}

fs::path srt_beside(const fs::path& video) {
  for (const char* extension : {".SRT", ".srt"}) {
    if (fs::path file = fs::path(video).replace_extension(extension); fs::is_regular_file(file)) return file;
  }
  return {};
}

std::vector<Telemetry> read_telemetry(const fs::path& video) {
  constexpr FileLimit kLimit{256, "telemetry"};  // Three hours at 60 subtitles a second.
  const fs::path file = srt_beside(video);
  return file.empty() ? std::vector<Telemetry>() : parse_srt(read_file(file, kLimit), file.string());
}

Metadata metadata_at(const std::vector<Telemetry>& telemetry, double time_s) {
  constexpr double kReachS = 1;
  const auto after = std::ranges::upper_bound(telemetry, time_s, {}, &Telemetry::from_s);
  const double behind = after == telemetry.begin() ? HUGE_VAL : time_s - after[-1].to_s;
  const double ahead = after == telemetry.end() ? HUGE_VAL : after->from_s - time_s;
  if (std::min(behind, ahead) > kReachS) return {};
  return (behind <= ahead ? after[-1] : *after).metadata;
}

}  // namespace hairline
