#include "report/review_json.h"

#include "core/files.h"
#include "core/json_input.h"
#include "core/text.h"

namespace hairline {
namespace {

Json lines_json(const PhotoLines& part) {
  Json lines = Json::array();
  for (const Polyline& line : part.lines) lines.push_back(polyline_json(line));
  return {{"photo", part.photo}, {"fingerprint", part.fingerprint}, {"lines", lines}};
}

const Json& field(const Json& entry, const char* key) {
  if (!entry.is_object() || !entry.contains(key)) throw Error("it has no '{}'", key);
  return entry[key];
}

double number_in(const Json& value, std::string_view name, double lowest, double highest) {
  if (!value.is_number() || value < lowest || value > highest)
    throw Error("{} must be a number from {} to {}, not {}", name, lowest, highest, to_text(value).substr(0, 40));
  return value;
}

PhotoLines read_lines(const Json& entry) {
  constexpr double kFurthestPx = 1e5;
  constexpr double kLongestPx = 1e7;
  PhotoLines part{.photo = field(entry, "photo"), .fingerprint = field(entry, "fingerprint")};
  double total = 0;
  for (const Json& points : field(entry, "lines")) {
    Polyline& line = part.lines.emplace_back();
    for (const Json& point : points) {
      if (!point.is_array() || point.size() != 2) throw Error("{} is not [x, y]", to_text(point).substr(0, 40));
      line.emplace_back(number_in(point.at(0), "x", -kFurthestPx, kFurthestPx),
                        number_in(point.at(1), "y", -kFurthestPx, kFurthestPx));
    }
    total += length(line);
  }
  if (total > kLongestPx) throw Error("its lines are over {} pixels long", kLongestPx);
  return part;
}

Course read_course(const Json& entry, const char* key) {
  Course course;
  for (const Json& part : field(entry, key)) course.push_back(read_lines(part));
  if (course.empty()) throw Error("its '{}' is empty", key);
  return course;
}

/// How many points its mark has at least; 0 for an action that has no mark.
size_t points_needed(Action action) {
  if (action == Action::kRejectRegion) return 3;
  if (action == Action::kDraw || action == Action::kScale) return 2;
  return action == Action::kSplit || action == Action::kGauge ? 1 : 0;
}

Decision read_decision(const Json& entry) {
  constexpr double kMinSpanPx = 20;
  const std::vector<std::string> names(kActionNames.begin(), kActionNames.end());
  const std::string kind = lower_case(trim(field(entry, "kind").get<std::string>()));
  const auto name = std::ranges::find(names, kind);
  if (name == names.end()) throw Error("there is no kind '{}'; {}", kind.substr(0, 40), suggest(kind, names));
  Decision decision{.action = static_cast<Action>(name - names.begin()),
                    .key = entry.value("key", fingerprint(to_text(entry))),
                    .made = entry.value("made", ""),
                    .drawn = entry.value("drawn", false)};
  const Action action = decision.action;
  const size_t points = points_needed(action);
  if (points < 2) decision.crack = read_course(entry, "crack");
  if (points > 0) {
    decision.mark = read_lines(field(entry, "mark"));
    if (decision.mark.lines.size() != 1 || decision.points().size() < points)
      throw Error("its mark must be one line of at least {}", count_of(points, "point"));
  }
  if (action == Action::kJoin) decision.other = read_course(entry, "other");
  if (action == Action::kGauge) decision.mm = number_in(field(entry, "mm"), "mm", 0.001, 1000);
  if (action == Action::kScale) decision.mm = number_in(field(entry, "mm"), "mm", 0.1, 1e7);
  if (action == Action::kScale && cv::norm(decision.points()[1] - decision.points()[0]) < kMinSpanPx)
    throw Error("its points are under {} pixels apart", kMinSpanPx);
  if (action == Action::kState || action == Action::kNote) {
    const Json& text = field(entry, "text");
    decision.text = text.is_number() ? text.dump() : std::string(trim(text.get<std::string>()));
    if (decision.text.empty()) throw Error("its text is empty");
  }
  if (action == Action::kNumber) decision.number = static_cast<size_t>(number_in(field(entry, "id"), "id", 1, 1e9));
  return decision;
}

}  // namespace

Json course_json(const Course& course) {
  Json parts = Json::array();
  for (const PhotoLines& part : course) parts.push_back(lines_json(part));
  return parts;
}

Review parse_review(const Json& content, const fs::path& origin) {
  if (!content.is_object() || !content.contains("decisions") || !content["decisions"].is_array())
    throw Error("{} is not a review; export one from report.html", origin);
  Review review;
  std::string where;
  try {
    if (const double version = number_in(field(content, "format_version"), "format_version", 1, 1e9);
        version > kReviewFormatVersion)
      throw Error("it has review format {}, and this Hairline reads up to {}; upgrade Hairline", version,
                  kReviewFormatVersion);
    review.reviewer = content.value("reviewer", "");
    review.carried = content.value("carried", false);
    review.last_number = static_cast<size_t>(number_in(content.value("last_id", Json(0)), "last_id", 0, 1e9));
    for (const Json& entry : content["decisions"]) {
      where = std::format(", decision {}", review.decisions.size() + 1);
      review.decisions.push_back(read_decision(entry));
    }
  } catch (const Error& error) {
    throw Error("{}{}: {}", origin, where, error.what());
  } catch (const Json::exception& error) {
    throw Error("{}{}: {}", origin, where, reason_of(error));
  }
  return review;
}

Review read_review(const fs::path& file) {
  const std::string text = read_file(file, {256, "a review"});
  Json content;
  try {
    content = parse_json(text);
  } catch (const Error& error) {
    throw Error("{}", about(file, error.what()));
  }
  return parse_review(content, file);
}

Json review_json(const Review& review, bool outcomes) {
  Json content = {{"format_version", kReviewFormatVersion}, {"reviewer", review.reviewer}};
  if (review.carried) content["carried"] = true;
  if (review.last_number > 0) content["last_id"] = review.last_number;
  Json& decisions = content["decisions"] = Json::array();
  for (const Decision& decision : review.decisions) {
    Json& entry = decisions.emplace_back(Json{{"kind", kActionNames.at(static_cast<size_t>(decision.action))},
                                              {"key", decision.key},
                                              {"made", decision.made}});
    if (!decision.text.empty() || decision.action == Action::kNote) entry["text"] = decision.text;
    if (decision.mm > 0) entry["mm"] = decision.mm;
    if (decision.number > 0) entry["id"] = decision.number;
    if (decision.drawn) entry["drawn"] = true;
    if (!decision.mark.lines.empty()) entry["mark"] = lines_json(decision.mark);
    if (!decision.crack.empty()) entry["crack"] = course_json(decision.crack);
    if (!decision.other.empty()) entry["other"] = course_json(decision.other);
    if (outcomes) entry["applied_to"] = decision.applied_to;
    if (outcomes && !decision.failure.empty()) entry["failure"] = decision.failure;
  }
  return content;
}

}  // namespace hairline
