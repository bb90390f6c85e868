#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "labels/labelled_set.h"

namespace hairline {

enum class LabelFormat : uint8_t { kVoc, kYolo, kCoco, kLabelMe, kLabelStudio, kMasks };

/// In the order of `LabelFormat`.
inline const std::vector<std::string> kLabelFormats = {"voc", "yolo", "coco", "labelme", "label-studio", "masks"};

inline const std::string& name_of(LabelFormat format) { return kLabelFormats[static_cast<size_t>(format)]; }

/// What a label file says of one photo.
struct Entry {
  std::string photo;  ///< As the file names it, which may be a path on another machine.
  cv::Size frame;
  std::vector<Mark> marks;
  std::string fault;  ///< Why its labels cannot be used, led by the place in the file.
  std::vector<std::string> notes;
  bool labelled = true;      ///< False for a task that nobody has done.
  bool holds_photo = false;  ///< The photo's bytes are in the file.

  /// Calls `read`, which adds marks. They gain the `place`, as does the fault that it throws.
  void read_at(const std::string& place, const std::function<void()>& read);
};

class LabelFile {
 public:
  std::optional<LabelFormat> format;  ///< Empty where the file is damaged or holds no labels.
  std::vector<Entry> entries;
  std::string fault;           ///< Why it cannot be read at all.
  bool lists_classes = false;  ///< Whether the file itself gives them an order.

  /// The number that marks of this file use for a class. YOLO's marks use the file's own numbers.
  int label(std::string_view name);
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }

 private:
  std::vector<std::string> classes_;
  std::map<std::string, int, std::less<>> labels_;
};

/// Reads a `.txt`, `.xml` or `.json` file as whichever format its content shows.
LabelFile read_label_file(const fs::path& path);

/// The photo that a LabelMe file holds inside it.
std::string read_embedded_photo(const fs::path& labelme_file);

/// The readers that `read_label_file` chooses from.
void read_yolo(std::string_view text, LabelFile& file);
void read_voc(std::string_view text, LabelFile& file);
void read_json_labels(std::string_view text, LabelFile& file);

/// Throws unless the number can be a coordinate, or the side of a photo.
float checked_coordinate(double value);
cv::Size checked_size(double width, double height);

/// The writers take photos whose marks are in pixels and inside their `frame`, and which lie in `images/<name>`.
std::string yolo_text(const LabelledPhoto& photo);
std::string voc_text(const LabelledPhoto& photo, const std::vector<std::string>& classes);
std::string labelme_text(const LabelledPhoto& photo, const std::vector<std::string>& classes);
std::string coco_text(const std::vector<const LabelledPhoto*>& photos, const std::vector<std::string>& classes);
std::string label_studio_text(const std::vector<const LabelledPhoto*>& photos, const std::vector<std::string>& classes);

}  // namespace hairline
