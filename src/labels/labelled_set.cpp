#include "labels/labelled_set.h"

#include <algorithm>
#include <map>

#include "media/photo_files.h"

namespace hairline {

bool is_labelled_set(const fs::path& folder) {
  return fs::is_directory(folder / "images") &&
         (fs::is_directory(folder / "masks") || fs::is_directory(folder / "labels"));
}

std::vector<LabelledPhoto> find_labelled_photos(const fs::path& folder) {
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
  if (std::ranges::all_of(photos, &fs::path::empty, &LabelledPhoto::label)) {
    throw Error("no .txt file in {} is named after a photo in {}", folder / "labels", folder / "images");
  }
  return photos;
}

}  // namespace hairline
