#include "labels/labelled_set.h"

#include <algorithm>
#include <map>

#include "labels/masks.h"
#include "media/photo_files.h"

namespace hairline {

static bool is_labelled_set(const fs::path& folder) {
  return fs::is_directory(folder / "images") &&
         (fs::is_directory(folder / "masks") || fs::is_directory(folder / "labels"));
}

LabelledSet read_labelled_set(const fs::path& folder) {
  if (!fs::exists(folder)) throw Error("{} does not exist", folder);
  if (!is_labelled_set(folder)) {
    throw Error("{} is not a labelled set: it needs images/ beside masks/ or labels/", folder);
  }
  const bool has_masks = fs::is_directory(folder / "masks");
  std::map<fs::path, fs::path> masks;
  if (has_masks) {
    for (const PhotoFile& mask : find_photos({folder / "masks"}))
      masks[fs::path(mask.name).replace_extension()] = mask.path;
  }
  std::vector<LabelledPhoto> photos;
  for (const PhotoFile& photo : find_photos({folder / "images"})) {
    const fs::path stem = fs::path(photo.name).replace_extension();
    if (has_masks && !masks.contains(stem)) throw Error("{} has no mask in {}", photo.path, folder / "masks");
    const fs::path label = has_masks ? masks[stem] : folder / "labels" / (stem.string() + ".txt");
    photos.push_back({photo.path, fs::exists(label) ? label : fs::path()});
  }
  if (std::ranges::all_of(photos, &fs::path::empty, &LabelledPhoto::source)) {
    throw Error("no .txt file in {} is named after a photo in {}", folder / "labels", folder / "images");
  }
  return {{"crack"}, photos, true};
}

std::vector<Shape> read_shapes(const LabelledPhoto& photo, cv::Size upright) {
  std::vector<Shape> shapes;
  if (photo.source.empty()) return shapes;
  for (const auto& outline : read_outlines(photo.source, upright)) shapes.push_back({0, outline});
  return shapes;
}

cv::Mat1b read_mask(const LabelledPhoto& photo, cv::Size upright) {
  return photo.source.empty() ? cv::Mat1b(upright, 0) : read_mask(photo.source, upright);
}

}  // namespace hairline
