extern "C" {
#include <libavutil/base64.h>
}

#include <algorithm>

#include "core/boxes.h"
#include "core/text.h"
#include "labels/json_labels.h"
#include "labels/masks.h"
#include "labels/outlines.h"

namespace hairline {
namespace json_labels {
namespace {

constexpr float kLineWidthPx = 3;

/// Empty where it is damaged.
std::string from_base64(const Json& value) {
  std::string bytes = text(value);
  std::erase_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
  const std::string letters = bytes;
  const int size =
      av_base64_decode(reinterpret_cast<uint8_t*>(bytes.data()), letters.c_str(), static_cast<int>(bytes.size()));
  bytes.resize(std::max(size, 0));
  return bytes;
}

Mark read_shape(const Json& shape, const std::string& type) {
  const Outline given = points(list(shape, "points"));
  if (given.size() < 2) throw Error("it has fewer than two points");
  if (type == "polygon" || type.empty()) return {.parts = {given}};
  if (type == "rectangle") return {.is_box = true, .parts = {corners(enclosing(given))}};
  if (type == "rotation" || type == "oriented_rectangle") return {.is_box = true, .parts = {given}};
  if (type == "line" || type == "linestrip") return {.parts = {stroke(given, kLineWidthPx)}};
  if (type == "circle") {
    const auto radius = static_cast<float>(cv::norm(given[1] - given[0]));
    return {.parts = {ellipse(given[0], {radius, 0}, {0, radius})}};
  }
  if (type != "mask") throw Error("the shape_type '{}' is not known", type.substr(0, 40));
  const cv::Mat mask = decode_brightness(from_base64(at(shape, "mask")));
  if (mask.empty()) throw Error("its mask is damaged");
  return {.parts = trace_outlines(cv::Mat1b(mask), {cvFloor(given[0].x), cvFloor(given[0].y)})};
}

}  // namespace

void read_labelme(const Json& root, LabelFile& file) {
  Entry& entry = file.entries.emplace_back(Entry{.photo = text(at(root, "imagePath")),
                                                 .frame = size_at(root, "imageWidth", "imageHeight"),
                                                 .holds_photo = at(root, "imageData").is_string()});
  std::map<std::pair<int, std::string>, size_t> groups;
  size_t count = 0;
  for (const Json& shape : list(root, "shapes")) {
    const std::string place = std::format("shape {}", ++count);
    entry.read_at(place, [&] {
      const std::string name = text(at(shape, "label"));
      const std::string type = lower_case(text(at(shape, "shape_type")));
      if (name.empty()) throw Error("'label' is missing");
      if (type == "point" || type == "points") {
        entry.notes.push_back(place + ": a point has no area, and is left out");
        return;
      }
      Mark mark = read_shape(shape, type);
      mark.label = file.label(name);
      const std::string group = mark.is_box ? "" : text(at(shape, "group_id"));
      const size_t next = entry.marks.size();
      const size_t owner = group.empty() ? next : groups.try_emplace({mark.label, group}, next).first->second;
      if (owner == next) {
        entry.marks.push_back(std::move(mark));
      } else {
        std::ranges::move(mark.parts, std::back_inserter(entry.marks[owner].parts));
      }
    });
  }
}

}  // namespace json_labels

std::string read_embedded_photo(const fs::path& labelme_file) {
  using namespace json_labels;
  std::string bytes = from_base64(at(parse_json(read_file(labelme_file, kLimit)), "imageData"));
  if (bytes.empty()) throw Error("{}: the photo inside it is damaged", labelme_file);
  return bytes;
}

std::string labelme_text(const LabelledPhoto& photo, const std::vector<std::string>& classes) {
  Json shapes = Json::array();
  for (size_t i = 0; i < photo.marks.size(); ++i) {
    const Mark& mark = photo.marks[i];
    for (const Outline& part : mark.parts) {
      const cv::Rect2f box = enclosing(part);
      shapes.push_back({{"label", classes[mark.label]},
                        {"points", json_labels::pairs(mark.is_box ? Outline{box.tl(), box.br()} : part, 3)},
                        {"group_id", mark.parts.size() > 1 ? Json(i) : Json()},
                        {"shape_type", mark.is_box ? "rectangle" : "polygon"},
                        {"flags", Json::object()}});
    }
  }
  return to_text({{"version", "5.0.1"},
                  {"flags", Json::object()},
                  {"shapes", std::move(shapes)},
                  {"imagePath", fs::path(photo.name).filename().string()},
                  {"imageData", nullptr},
                  {"imageHeight", photo.frame.height},
                  {"imageWidth", photo.frame.width}}) +
         '\n';
}

}  // namespace hairline
