#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include "core/boxes.h"
#include "core/text.h"
#include "core/units.h"
#include "labels/json_labels.h"
#include "labels/outlines.h"
#include "labels/run_lengths.h"
#include "media/photo_files.h"

namespace hairline {
namespace json_labels {
namespace {

constexpr std::string_view kLocalFiles = "/data/local-files/?d=";

/// The path in an address, with its %20 and the like undone.
std::string path_of(std::string_view address) {
  if (const size_t local = address.find(kLocalFiles); local != std::string_view::npos) {
    address.remove_prefix(local + kLocalFiles.size());
  }
  address = address.substr(0, address.find('?'));
  std::string path;
  for (size_t i = 0; i < address.size(); ++i) {
    uchar byte = 0;
    const bool escaped = address[i] == '%' && i + 2 < address.size() &&
                         std::from_chars(&address[i + 1], &address[i + 2] + 1, byte, 16).ptr == &address[i + 2] + 1;
    path += escaped ? static_cast<char>(byte) : address[i];
    if (escaped) i += 2;
  }
  return path;
}

std::string address_of(std::string_view path) {
  std::string address(kLocalFiles);
  for (const char c : path) {
    const bool plain = c > ' ' && c < 127 && std::string_view("%?&#+\"\\").find(c) == std::string_view::npos;
    address += plain ? std::string(1, c) : std::format("%{:02X}", static_cast<uchar>(c));
  }
  return address;
}

std::string photo_of(const Json& task) {
  // Tasks that were imported as a list name that list as their upload.
  if (std::string upload = text(at(task, "file_upload")); looks_like_photo(upload)) return upload;
  const Json& data = task.contains("data") ? at(task, "data") : task;
  if (data.contains("image")) return path_of(text(at(data, "image")));
  for (const Json& value : data) {
    if (text(value).find('/') != std::string::npos) return path_of(text(value));
  }
  return "";
}

/// The class under whichever key ends in "labels"; null where there is none.
const Json& class_of(const Json& value) {
  for (const auto& item : value.items()) {
    if (item.key().ends_with("labels") && item.value().is_array() && !item.value().empty()) return item.value()[0];
  }
  return at(value, "");
}

/// Positions are percentages of the image's size, but rotations are of its pixels.
Mark read_geometry(const Json& value, cv::Size frame) {
  const cv::Point2f per_cent = cv::Point2f(frame) / 100;
  const auto pixels = [&](std::string_view x, std::string_view y) {
    return cv::Point2f(number_at(value, x) * per_cent.x, number_at(value, y) * per_cent.y);
  };
  if (value.contains("rle")) {
    std::vector<uchar> packed;
    for (const Json& byte : list(value, "rle")) packed.push_back(cv::saturate_cast<uchar>(number(byte, "rle")));
    return {.parts = trace_brush(packed, frame)};
  }
  if (value.contains("points")) {
    Outline outline = points(list(value, "points"));
    for (cv::Point2f& point : outline) {
      point = {checked_coordinate(point.x * per_cent.x), checked_coordinate(point.y * per_cent.y)};
    }
    return {.parts = {outline}};
  }
  const cv::Point2f start = pixels("x", "y");
  const cv::Point2f right =
      heading(static_cast<float>(radians(value.contains("rotation") ? number_at(value, "rotation") : 0)));
  const bool round = value.contains("radiusX");
  const cv::Point2f size = round ? pixels("radiusX", "radiusY") : pixels("width", "height");
  for (const float length : {start.x, start.y, size.x, size.y}) checked_coordinate(length);
  const cv::Point2f across = right * size.x;
  const cv::Point2f down = perpendicular(right) * size.y;
  // Label Studio's manual calls an ellipse's x and y its top left corner, but its editor draws it about them.
  if (round) return {.parts = {ellipse(start, across, down)}};
  return {.is_box = true, .parts = {{start, start + across, start + across + down, start + down}}};
}

void read_results(const Json& results, const std::string& task, Entry& entry, LabelFile& file) {
  // A region that is drawn first and labelled after is listed twice under one id, once with its class.
  const auto value_of = [](const Json& result) { return result.contains("value") ? &at(result, "value") : &result; };
  std::set<std::string> classed;
  for (const Json& result : results) {
    if (!class_of(*value_of(result)).is_null()) classed.insert(text(at(result, "id")));
  }
  size_t count = 0;
  std::set<std::string> images;
  for (const Json& result : results) {
    const std::string place = std::format("{}, region {}", task, ++count);
    const Json& value = *value_of(result);
    const bool drawn = value.contains("x") || value.contains("points") || value.contains("rle");
    const std::string id = text(at(result, "id"));
    if (class_of(value).is_null() && (!drawn || (!id.empty() && classed.contains(id)))) continue;
    if (text(at(result, "type")).starts_with("keypoint") || value.contains("keypointlabels")) {
      entry.notes.push_back(place + ": a point has no area, and is left out");
      continue;
    }
    entry.read_at(place, [&] {
      if (!drawn) throw Error("it is not a rectangle, polygon, ellipse or brush");
      images.insert(text(at(result, "to_name")));
      if (images.size() > 1) throw Error("the task has regions on several images; give each image a task");
      const cv::Size own = size_at(result, "original_width", "original_height");
      if (entry.frame.empty()) entry.frame = own;
      if (entry.frame.empty()) throw Error("'original_width' or 'original_height' is missing");
      entry.marks.push_back(read_geometry(value, entry.frame));
      entry.marks.back().label = file.label(text(class_of(value)));
    });
  }
}

/// Of several people's work: the one marked as ground truth, or else the latest.
const Json* choose_annotation(const std::vector<const Json*>& done, const std::string& place, Entry& entry) {
  const Json* best = std::ranges::max(done | std::views::reverse, {}, [](const Json* annotation) {
    return std::pair(at(*annotation, "ground_truth") == true, text(at(*annotation, "updated_at")));
  });
  if (done.size() > 1 && at(*best, "ground_truth") != true) {
    entry.notes.push_back(std::format("{}: the latest of {} annotations is used", place, done.size()));
  }
  return best;
}

/// The short export, JSON-MIN, has one row for each annotation, with lists of regions under the tools' names.
bool is_short_row(const Json& task) { return task.contains("annotation_id"); }

/// `rows` is one task, or all its short rows.
void read_task(const std::vector<const Json*>& rows, LabelFile& file) {
  const Json& task = *rows[0];
  Entry& entry = file.entries.emplace_back(Entry{.photo = photo_of(task)});
  const std::string id = text(at(task, "id"));
  const std::string place = "task " + (id.empty() ? std::to_string(file.entries.size()) : id);
  if (entry.photo.empty()) entry.fault = place + ": it names no image";
  if (is_short_row(task)) {
    for (const Json& regions : *choose_annotation(rows, place, entry)) {
      if (regions.is_array()) read_results(regions, place, entry, file);
    }
    return;
  }
  std::vector<const Json*> done;
  for (const Json& annotation : list(task, task.contains("completions") ? "completions" : "annotations")) {
    if (at(annotation, "was_cancelled") != true) done.push_back(&annotation);
  }
  entry.labelled = !done.empty();
  if (entry.labelled) {
    read_results(list(*choose_annotation(done, place, entry), "result"), place, entry, file);
  } else {
    entry.notes.push_back(place + ": nobody has labelled it, so it is left out");
  }
}

}  // namespace

bool is_label_studio_task(const Json& task) {
  return is_short_row(task) ||
         (task.contains("data") && (task.contains("annotations") || task.contains("completions")));
}

void read_label_studio_task(const Json& task, LabelFile& file) { read_task({&task}, file); }

void read_label_studio_tasks(const Json& tasks, LabelFile& file) {
  std::vector<std::vector<const Json*>> rows;
  std::map<std::string, size_t> by_photo;
  for (const Json& task : tasks) {
    const size_t own =
        is_short_row(task) ? by_photo.try_emplace(photo_of(task), rows.size()).first->second : rows.size();
    if (own == rows.size()) rows.emplace_back();
    rows[own].push_back(&task);
  }
  for (const auto& task : rows) read_task(task, file);
}

}  // namespace json_labels

std::string label_studio_text(const std::vector<const LabelledPhoto*>& photos,
                              const std::vector<std::string>& classes) {
  std::vector<std::string> tasks;
  for (const LabelledPhoto* photo : photos) {
    const cv::Point2d scale(100. / photo->frame.width, 100. / photo->frame.height);
    Json results = Json::array();
    for (const Mark& mark : photo->marks) {
      for (const Outline& part : mark.parts) {
        const cv::Rect2f box = enclosing(part);
        const char* type = mark.is_box ? "rectanglelabels" : "polygonlabels";
        Json value = mark.is_box ? Json{{"x", rounded(box.x * scale.x, 5)},
                                        {"y", rounded(box.y * scale.y, 5)},
                                        {"width", rounded(box.width * scale.x, 5)},
                                        {"height", rounded(box.height * scale.y, 5)},
                                        {"rotation", 0}}
                                 : Json{{"points", json_labels::pairs(part, 5, scale)}, {"closed", true}};
        value[type] = Json::array({classes[mark.label]});
        results.push_back({{"id", std::format("r{}", results.size() + 1)},
                           {"type", type},
                           {"from_name", mark.is_box ? "box" : "outline"},
                           {"to_name", "image"},
                           {"original_width", photo->frame.width},
                           {"original_height", photo->frame.height},
                           {"image_rotation", 0},
                           {"value", std::move(value)}});
      }
    }
    const fs::path image = fs::path(photo->side) / "images" / photo->name;
    tasks.push_back(
        to_text({{"id", tasks.size() + 1},
                 {"data", {{"image", json_labels::address_of(image.string())}}},
                 {"annotations", Json::array({{{"was_cancelled", false}, {"result", std::move(results)}}})}}));
  }
  return "[\n" + join(tasks, ",\n") + "]\n";
}

}  // namespace hairline
