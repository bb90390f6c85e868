#include <opencv2/imgproc.hpp>
#include <set>
#include <unordered_map>

#include "core/text.h"
#include "labels/class_names.h"
#include "labels/json_labels.h"
#include "labels/outlines.h"
#include "labels/run_lengths.h"

namespace hairline {
namespace json_labels {
namespace {

/// Each category's label, by its id. Roboflow and others put a category 0 in front that is no class.
std::map<std::string, int> read_categories(const Json& root, LabelFile& file) {
  std::set<std::string> used;
  for (const Json& annotation : list(root, "annotations")) used.insert(text(at(annotation, "category_id")));
  std::set<std::string> parents;
  std::multimap<double, const Json*> ordered;
  for (const Json& category : list(root, "categories")) {
    if (text(at(category, "id")) != "0") parents.insert(text(at(category, "supercategory")));
    ordered.emplace(parse_number(text(at(category, "id"))).value_or(0), &category);
  }
  std::map<std::string, int> labels;
  for (const auto& [order, category] : ordered) {
    const std::string id = text(at(*category, "id"));
    const std::string name = text(at(*category, "name"));
    const bool heading = parents.contains(name) || text(at(*category, "supercategory")) == "none";
    if (!used.contains(id) && (is_background(name) || (id == "0" && heading))) continue;
    if (id.empty() || name.empty()) throw Error("a category lacks its 'id' or its 'name'");
    const int label = file.label(name);
    if (labels.emplace(id, label).first->second != label) throw Error("two categories have the id {}", id);
  }
  file.lists_classes = true;
  return labels;
}

std::vector<Outline> read_runs(const Json& runs, cv::Size& frame) {
  const Json& size = list(runs, "size");
  if (size.size() != 2) throw Error("'size' is not [height, width]");
  const cv::Size own = checked_size(number(size[1], "size"), number(size[0], "size"));
  if (!frame.empty() && own != frame) throw Error("its mask is not of the image's size");
  frame = own;
  std::vector<int64_t> counts = unpack_coco_counts(text(at(runs, "counts")));
  if (counts.empty()) {
    for (const Json& count : list(runs, "counts"))
      counts.push_back(count.is_number_integer() ? count.get<int64_t>() : -1);
  }
  return trace_coco_runs(counts, own);
}

std::vector<Outline> read_polygons(const Json& lists) {
  std::vector<Outline> parts;
  const auto add = [&](const Json& flat) {
    if (!flat.is_array() || flat.size() % 2 == 1) throw Error("'segmentation' is not lists of x, y, x, y ...");
    Outline part;
    for (size_t i = 0; i < flat.size(); i += 2) {
      part.emplace_back(number(flat[i], "segmentation"), number(flat[i + 1], "segmentation"));
    }
    if (part.size() > 2) parts.push_back(std::move(part));
  };
  if (!lists.empty() && !lists[0].is_array()) {
    add(lists);
  } else {
    for (const Json& flat : lists) add(flat);
  }
  return parts;
}

Mark read_annotation(const Json& annotation, const std::map<std::string, int>& labels, cv::Size& frame) {
  const std::string category = text(at(annotation, "category_id"));
  if (!labels.contains(category)) throw Error("no category has the id '{}'", category);
  const Json& box = list(annotation, "bbox");
  if (!box.empty() && box.size() != 4) throw Error("'bbox' is not [x, y, width, height], with decimal points");
  Mark mark{.label = labels.at(category)};
  const Json& outline = at(annotation, "segmentation");
  if (outline.is_object() && !outline.empty()) return {.label = mark.label, .parts = read_runs(outline, frame)};
  if (!outline.empty()) mark.parts = read_polygons(list(annotation, "segmentation"));
  if (!mark.parts.empty()) return mark;
  if (box.empty()) throw Error("it has neither an outline nor a 'bbox'");
  const cv::Rect2f rect(number(box[0], "bbox"), number(box[1], "bbox"), number(box[2], "bbox"), number(box[3], "bbox"));
  if (std::min(rect.width, rect.height) < 0) throw Error("the box has a negative size");
  return {.label = mark.label, .is_box = true, .parts = {corners(rect)}};
}

}  // namespace

void read_coco(const Json& root, LabelFile& file) {
  if (!root.contains("annotations")) throw Error("'annotations' is missing");
  const std::map<std::string, int> labels = read_categories(root, file);
  std::unordered_map<std::string, size_t> entries;
  for (const Json& image : list(root, "images")) {
    const std::string id = text(at(image, "id"));
    if (!entries.emplace(id, file.entries.size()).second) throw Error("two images have the id '{}'", id);
    Entry& entry = file.entries.emplace_back(Entry{.photo = text(at(image, "file_name"))});
    entry.read_at("image " + id, [&] {
      if (entry.photo.empty()) throw Error("'file_name' is missing");
      entry.frame = size_at(image, "width", "height");
    });
  }
  for (const Json& annotation : list(root, "annotations")) {
    const std::string place = "annotation " + text(at(annotation, "id"));
    const std::string image = text(at(annotation, "image_id"));
    if (const auto found = entries.find(image); found == entries.end()) {
      file.entries.push_back({.fault = std::format("{}: no image has the id '{}'", place, image)});
    } else {
      Entry& entry = file.entries[found->second];
      entry.read_at(place, [&] { entry.marks.push_back(read_annotation(annotation, labels, entry.frame)); });
    }
  }
}

}  // namespace json_labels

std::string coco_text(const std::vector<const LabelledPhoto*>& photos, const std::vector<std::string>& classes) {
  // Written one record at a time: a tree of a large set takes many times the memory of its text.
  std::vector<std::string> categories;
  std::vector<std::string> images;
  std::vector<std::string> annotations;
  categories.reserve(classes.size());
  for (const std::string& name : classes)
    categories.push_back(to_text({{"id", categories.size() + 1}, {"name", name}}));
  for (const LabelledPhoto* photo : photos) {
    images.push_back(to_text({{"id", images.size() + 1},
                              {"file_name", photo->name},
                              {"width", photo->frame.width},
                              {"height", photo->frame.height}}));
    for (const Mark& mark : photo->marks) {
      Json polygons = Json::array();
      double area = 0;
      for (const Outline& part : mark.parts) {
        area += cv::contourArea(part);
        if (mark.is_box) continue;
        Json& flat = polygons.emplace_back();
        for (const cv::Point2f point : part) {
          flat.push_back(rounded(point.x, 3));
          flat.push_back(rounded(point.y, 3));
        }
      }
      const cv::Rect2f box = bounds(mark);
      annotations.push_back(
          to_text({{"id", annotations.size() + 1},
                   {"image_id", images.size()},
                   {"category_id", mark.label + 1},
                   {"bbox", {rounded(box.x, 3), rounded(box.y, 3), rounded(box.width, 3), rounded(box.height, 3)}},
                   {"area", rounded(area, 3)},
                   {"iscrowd", 0},
                   {"segmentation", std::move(polygons)}}));
    }
  }
  return std::format("{{\"info\":{{}},\n\"categories\":[\n{}],\n\"images\":[\n{}],\n\"annotations\":[\n{}]}}\n",
                     join(categories, ",\n"), join(images, ",\n"), join(annotations, ",\n"));
}

}  // namespace hairline
