#include "labels/write_set.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "core/text.h"
#include "labels/outlines.h"
#include "media/photo.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

using Sides = std::map<std::string, std::vector<const LabelledPhoto*>>;

/// Label files drop the photo's extension, and some disks ignore letter case, so neither may be all that differs.
void make_names_unique(std::vector<LabelledPhoto>& photos) {
  std::unordered_set<std::string> taken;
  std::unordered_map<std::string, int> numbers;
  for (LabelledPhoto& photo : photos) {
    const std::string extension = looks_like_photo(photo.name) ? fs::path(photo.name).extension() : ".jpg";
    const std::string stem =
        looks_like_photo(photo.name) ? fs::path(photo.name).replace_extension().string() : photo.name;
    std::string unique = stem;
    while (!taken.insert(photo.side + '/' + lower_case(unique)).second) {
      unique = std::format("{}-{}", stem, ++numbers[stem] + 1);
    }
    photo.name = unique + extension;
  }
}

void copy_photo(const LabelledPhoto& photo, const fs::path& to) {
  if (!photo.photo.empty()) {
    write_file(to, read_file(photo.photo));
  } else if (photo.holds_photo) {
    write_file(to, read_embedded_photo(photo.source));
  }
}

cv::Mat1b draw_classes(const LabelledPhoto& photo, size_t classes) {
  cv::Mat1b mask(photo.frame, 0);
  // Where classes overlap the first wins, so a crack that runs through a stain is kept if it is listed first.
  std::vector<const Mark*> marks;
  marks.reserve(photo.marks.size());
  for (const Mark& mark : photo.marks) marks.push_back(&mark);
  std::ranges::stable_sort(marks, std::greater(), &Mark::label);
  for (const Mark* mark : marks) fill(mask, mark->parts, classes == 1 ? 255 : mark->label + 1);
  return mask;
}

void write_photo(const LabelledPhoto& photo, const LabelledSet& set, LabelFormat format, const fs::path& side) {
  const auto file = [&](const char* folder, const char* extension) {
    return (side / folder / photo.name).replace_extension(extension);
  };
  copy_photo(photo, side / "images" / photo.name);
  if (format == LabelFormat::kVoc) write_file(file("images", ".xml"), voc_text(photo, set.classes));
  if (format == LabelFormat::kLabelMe) write_file(file("images", ".json"), labelme_text(photo, set.classes));
  if (format == LabelFormat::kYolo) write_file(file("labels", ".txt"), yolo_text(photo));
  if (format == LabelFormat::kMasks) write_image(file("masks", ".png"), draw_classes(photo, set.classes.size()));
}

std::string data_yaml(const Sides& sides, const std::vector<std::string>& classes) {
  std::string text;
  for (const auto& [side, photos] : sides) {
    if (side.empty() && sides.contains("train")) continue;
    text += std::format("{}: {}\n",
                        side == "valid" ? "val"
                        : side.empty()  ? "train"
                                        : side,
                        (fs::path(side) / "images").string());
  }
  text += "names:\n";
  for (size_t i = 0; i < classes.size(); ++i) text += std::format("  {}: {}\n", i, to_text(classes[i]));
  return text;
}

}  // namespace

std::string why_unfit(const LabelledSet& set, LabelFormat format) {
  const LabelledPhoto* boxed = nullptr;
  bool outlined = false;
  for (const LabelledPhoto& photo : set.photos) {
    for (const Mark& mark : photo.marks) {
      if (mark.is_box && boxed == nullptr) boxed = &photo;
      outlined = outlined || !mark.is_box;
    }
  }
  if (format == LabelFormat::kMasks && set.classes.size() > 254) return "a mask holds at most 254 classes";
  if (format == LabelFormat::kMasks && boxed != nullptr)
    return std::format("masks need outlines, but {} has boxes", boxed->source.string());
  if (format == LabelFormat::kYolo && boxed != nullptr && outlined) {
    return std::format("YOLO does not mix outlines with boxes, which {} has; add --boxes", boxed->source.string());
  }
  return format == LabelFormat::kVoc && outlined ? "Pascal VOC holds only boxes" : "";
}

void write_labelled_set(LabelledSet set, LabelFormat format, const fs::path& folder, const Progress& progress) {
  if (const std::string reason = why_unfit(set, format); !reason.empty()) throw Error("{}", reason);
  make_names_unique(set.photos);
  parallel_for(set.photos.size(), "Writing", progress,
               [&](size_t i) { write_photo(set.photos[i], set, format, folder / set.photos[i].side); });
  Sides sides;
  for (const LabelledPhoto& photo : set.photos) sides[photo.side].push_back(&photo);
  for (const auto& [side, photos] : sides) {
    if (format == LabelFormat::kCoco) write_file(folder / side / "annotations.json", coco_text(photos, set.classes));
    if (format == LabelFormat::kLabelStudio)
      write_file(folder / side / "tasks.json", label_studio_text(photos, set.classes));
  }
  if (format == LabelFormat::kYolo) {
    write_file(folder / "data.yaml", data_yaml(sides, set.classes));
  } else if (format != LabelFormat::kCoco) {
    write_file(folder / "classes.txt", join(set.classes, "\n") + '\n');
  }
}

}  // namespace hairline
