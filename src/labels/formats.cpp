#include "labels/formats.h"

#include <algorithm>

#include "core/text.h"
#include "labels/class_names.h"
#include "labels/json_labels.h"
#include "media/photo.h"

namespace hairline {

void Entry::read_at(const std::string& place, const std::function<void()>& read) {
  const size_t before = marks.size();
  try {
    read();
  } catch (const Error& error) {
    if (fault.empty()) fault = std::format("{}: {}", place, error.what());
  }
  for (size_t i = before; i < marks.size(); ++i) marks[i].place = place;
}

int LabelFile::label(std::string_view name) {
  const std::string line = class_name_of(name);
  if (utf8_length(line) < line.size()) throw Error("the class's name is {}", kNotUtf8);
  if (const auto known = labels_.find(line); known != labels_.end()) return known->second;
  const int next = static_cast<int>(classes_.size());
  labels_[classes_.emplace_back(line)] = next;
  return next;
}

LabelFile read_label_file(const fs::path& path) {
  constexpr FileLimit kOnePhoto{256, "a YOLO or Pascal VOC file"};
  const std::string extension = lower_case(path.extension().string());
  LabelFile file;
  try {
    const std::string text =
        read_file(path, extension == ".txt" || extension == ".xml" ? kOnePhoto : json_labels::kLimit);
    if (extension == ".xml") {
      read_voc(text, file);
    } else if (text.find('\0') != std::string::npos) {
      throw Error("{}", kNotUtf8);
    } else if (extension == ".txt") {
      read_yolo(text, file);
    } else if (trim(text).empty()) {
      throw Error("the file is empty");
    } else {
      read_json_labels(text, file);
    }
  } catch (const Error& error) {
    file.entries.clear();
    file.fault = error.what();
  }
  return file;
}

float checked_coordinate(double value) {
  constexpr double kFarthest = 1e6;
  if (std::abs(value) > kFarthest) throw Error("{:g} is far outside any photo", value);
  return static_cast<float>(value);
}

cv::Size checked_size(double width, double height) {
  if (width < 0 || height < 0 || width * height > kMaxPhotoPixels) {
    throw Error("{:g} x {:g} is not the size of a photo of up to {} pixels", width, height, kMaxPhotoPixels);
  }
  const cv::Size size(cvRound(checked_coordinate(width)), cvRound(checked_coordinate(height)));
  return size.empty() || size == kFractions ? cv::Size() : size;
}

}  // namespace hairline
