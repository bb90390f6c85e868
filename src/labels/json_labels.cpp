#include "labels/json_labels.h"

#include <algorithm>

#include "core/text.h"

namespace hairline {
namespace json_labels {

const Json& at(const Json& object, std::string_view key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found == object.end() ? nothing : *found;
}

const Json& list(const Json& object, std::string_view key) {
  const Json& value = at(object, key);
  if (!value.is_array() && !value.is_null()) throw Error("'{}' is not a list", key);
  return value;
}

std::string text(const Json& value) {
  if (value.is_string()) return std::string(trim(value.get_ref<const std::string&>()));
  if (value.is_number_float()) return std::format("{}", value.get<double>());
  return value.is_number() ? value.dump() : "";
}

float number(const Json& value, std::string_view what) {
  if (value.is_number()) return checked_coordinate(value.get<double>());
  if (const auto parsed = parse_number(text(value))) return checked_coordinate(*parsed);
  if (value.is_null()) throw Error("'{}' is missing", what);
  throw Error("'{}' holds {}, not a number like 12.5", what, to_text(value).substr(0, 40));
}

cv::Size size_at(const Json& object, std::string_view width, std::string_view height) {
  if (at(object, width).is_null() || at(object, height).is_null()) return {};
  return checked_size(number_at(object, width), number_at(object, height));
}

Outline points(const Json& pairs) {
  Outline outline;
  for (const Json& pair : pairs) {
    if (!pair.is_array() || pair.size() != 2) throw Error("'points' is not a list of [x, y]");
    outline.emplace_back(number(pair[0], "points"), number(pair[1], "points"));
  }
  return outline;
}

Json pairs(const Outline& outline, int decimals, cv::Point2d scale) {
  Json all = Json::array();
  for (const cv::Point2d point : outline) {
    all.push_back({rounded(point.x * scale.x, decimals), rounded(point.y * scale.y, decimals)});
  }
  return all;
}

}  // namespace json_labels

void read_json_labels(std::string_view text, LabelFile& file) {
  using namespace json_labels;
  const auto mentions = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  // A first guess, so that a damaged file is still named as the label file that it was.
  if (mentions("\"shapes\"")) {
    file.format = LabelFormat::kLabelMe;
  } else if (mentions("\"original_width\"") || mentions("\"was_cancelled\"")) {
    file.format = LabelFormat::kLabelStudio;
  } else if (mentions("\"file_name\"") || mentions("\"category_id\"")) {
    file.format = LabelFormat::kCoco;
  } else {
    return;
  }
  const Json root = parse_json(text);
  if (root.contains("shapes")) {
    file.format = LabelFormat::kLabelMe;
    read_labelme(root, file);
  } else if (root.contains("images") && root.contains("categories")) {
    file.format = LabelFormat::kCoco;
    read_coco(root, file);
  } else if (is_label_studio_task(root)) {
    file.format = LabelFormat::kLabelStudio;
    read_label_studio_task(root, file);
  } else if (root.is_array() && std::any_of(root.begin(), root.end(), is_label_studio_task)) {
    file.format = LabelFormat::kLabelStudio;
    read_label_studio_tasks(root, file);
  } else {
    file.format.reset();
  }
}

}  // namespace hairline
