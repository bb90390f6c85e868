#include <algorithm>

#include "core/boxes.h"
#include "core/text.h"
#include "core/text_file.h"
#include "labels/formats.h"
#include "labels/outlines.h"

namespace hairline {
namespace {

constexpr int kMaxClasses = 100'000;

float fraction(std::string_view word) {
  const auto value = parse_number(word);
  if (!value) throw Error("'{}' is not a number like 0.25", word.substr(0, 40));
  if (*value < -0.5 || *value > 1.5) throw Error("{} is not a fraction of the photo's size", word.substr(0, 40));
  return static_cast<float>(*value);
}

Mark read_line(const std::vector<std::string_view>& words) {
  const double label = parse_number(words[0]).value_or(-1);
  if (label < 0 || label >= kMaxClasses || label != std::floor(label)) {
    throw Error("'{}' is not a class number followed by a space", words[0].substr(0, 40));
  }
  Outline points;
  points.reserve(words.size() / 2);
  for (size_t i = 1; i + 1 < words.size(); i += 2) {
    const float x = fraction(words[i]);
    points.emplace_back(x, fraction(words[i + 1]));
  }
  if (words.size() < 5 || words.size() % 2 == 0) {
    throw Error("expected 'class x y width height' or 'class x1 y1 x2 y2 x3 y3 ...', but found {}",
                count_of(words.size(), "value"));
  }
  const bool is_box = points.size() == 2;
  if (is_box && std::min(points[1].x, points[1].y) < 0) throw Error("the box has a negative size");
  if (is_box) points = corners(centred(points[0], cv::Size2f(points[1])));
  return {.label = static_cast<int>(label), .is_box = is_box, .parts = {std::move(points)}};
}

}  // namespace

void read_yolo(std::string_view text, LabelFile& file) {
  Entry& entry = file.entries.emplace_back(Entry{.frame = kFractions});
  for (Lines lines(text); const auto line = lines.next();) {
    const auto words = split(line->substr(0, line->find('#')), " \t");
    if (words.empty()) continue;
    entry.read_at(std::format("line {}", lines.number()), [&] { entry.marks.push_back(read_line(words)); });
    if (!entry.fault.empty()) break;
  }
  if (!entry.marks.empty()) file.format = LabelFormat::kYolo;
}

std::string yolo_text(const LabelledPhoto& photo) {
  std::string text;
  for (const Mark& mark : photo.marks) {
    for (const Outline& part : mark.parts) {
      const cv::Rect2f box = enclosing(part);
      text += std::to_string(mark.label);
      for (const cv::Point2d point : mark.is_box ? Outline{centre(box), cv::Point2f(box.size())} : part) {
        std::format_to(std::back_inserter(text), " {:.7f} {:.7f}", point.x / photo.frame.width,
                       point.y / photo.frame.height);
      }
      text += '\n';
    }
  }
  return text;
}

}  // namespace hairline
