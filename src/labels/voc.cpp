#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "core/text.h"
#include "labels/formats.h"
#include "labels/outlines.h"

namespace hairline {
namespace {

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return lower_case(node.name()) == name; });
}

float number(pugi::xml_node node, std::string_view name) {
  if (!node) throw Error("<{}> is missing", name);
  const std::string_view text = trim(node.text().get());
  const auto value = parse_number(text);
  if (!value) throw Error("<{}> is '{}', not a number like 12.5", name, text.substr(0, 40));
  return checked_coordinate(*value);
}

Mark read_object(pugi::xml_node object, LabelFile& file) {
  const std::string_view name = trim(child(object, "name").text().get());
  if (name.empty()) throw Error("the object has no <name>");
  // Roboflow adds <polygon><x1/><y1/>... to the box.
  Outline polygon;
  for (pugi::xml_node x = child(child(object, "polygon"), "x1"); !x.empty(); x = x.next_sibling().next_sibling()) {
    polygon.emplace_back(number(x, x.name()), number(x.next_sibling(), "y"));
  }
  if (polygon.size() > 2) return {.label = file.label(name), .parts = {polygon}};
  const pugi::xml_node box = child(object, "bndbox");
  if (!box) throw Error("the object has no <bndbox>");
  const auto side = [&](std::string_view key) { return number(child(box, key), key); };
  const cv::Rect2f rect(cv::Point2f{side("xmin"), side("ymin")}, cv::Point2f{side("xmax"), side("ymax")});
  return {.label = file.label(name), .is_box = true, .parts = {corners(rect)}};
}

}  // namespace

void read_voc(std::string_view text, LabelFile& file) {
  const char* next = std::to_address(text.begin());
  ptrdiff_t counted = 0;
  size_t line = 1;
  const auto place = [&](ptrdiff_t offset) {  // Asked in the file's order. Offsets leave out the zeros of UTF-16.
    for (; counted < offset && next != std::to_address(text.end()); ++next) {
      counted += *next != '\0' ? 1 : 0;
      line += *next == '\n' ? 1 : 0;
    }
    return std::format("line {}", line);
  };
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  const pugi::xml_node root = child(document, "annotation");
  if (!root.empty()) file.format = LabelFormat::kVoc;
  if (!parsed) throw Error("{}: not valid XML: {}", place(parsed.offset), lower_case(parsed.description()));
  if (!root) return;

  Entry& entry = file.entries.emplace_back(Entry{.photo = std::string(trim(child(root, "filename").text().get()))});
  const auto extent = [&](std::string_view key) {
    return parse_number(child(child(root, "size"), key).text().get()).value_or(0);
  };
  entry.frame = checked_size(extent("width"), extent("height"));
  for (const pugi::xml_node node : root) {
    if (lower_case(node.name()) != "object") continue;
    entry.read_at(place(node.offset_debug()), [&] { entry.marks.push_back(read_object(node, file)); });
  }
}

std::string voc_text(const LabelledPhoto& photo, const std::vector<std::string>& classes) {
  const auto add = [](pugi::xml_node parent, const char* name, auto value) {
    parent.append_child(name).text().set(value);
  };
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("annotation");
  add(root, "filename", fs::path(photo.name).filename().c_str());
  const pugi::xml_node size = root.append_child("size");
  add(size, "width", photo.frame.width);
  add(size, "height", photo.frame.height);
  add(size, "depth", 3);
  for (const Mark& mark : photo.marks) {
    pugi::xml_node object = root.append_child("object");
    add(object, "name", classes[mark.label].c_str());
    add(object, "pose", "Unspecified");
    add(object, "truncated", 0);
    add(object, "difficult", 0);
    // Whole numbers, which many readers demand, and at least a pixel each way.
    const cv::Rect2f rect = bounds(mark);
    const int left = std::min(cvRound(rect.x), photo.frame.width - 1);
    const int top = std::min(cvRound(rect.y), photo.frame.height - 1);
    const pugi::xml_node box = object.append_child("bndbox");
    add(box, "xmin", left);
    add(box, "ymin", top);
    add(box, "xmax", std::max(left + 1, cvRound(rect.br().x)));
    add(box, "ymax", std::max(top + 1, cvRound(rect.br().y)));
  }
  std::ostringstream text;
  document.save(text, "\t", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

}  // namespace hairline
