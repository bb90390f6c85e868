#include "labels/set_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "labels/class_names.h"
#include "labels/masks.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

const std::set<std::string, std::less<>> kPhotoFolders = {"images", "image", "img", "imgs", "photos", "jpegimages"};
const std::set<std::string, std::less<>> kLabelFolders = {"labels", "label", "lab", "annotations",
                                                          "masks",  "mask",  "gt",  "segmentationclass"};

/// What a folder's name says, as in "images", "val2017" or "train_masks".
struct Meaning {
  std::string side;
  bool photos = false;
  bool labels = false;
  bool masks = false;

  [[nodiscard]] bool any() const { return photos || labels || !side.empty(); }
};

Meaning meaning_of(const std::string& name) {
  static const std::map<std::string_view, std::string> sides = {
      {"train", "train"},      {"training", "train"}, {"val", "valid"},   {"valid", "valid"},
      {"validation", "valid"}, {"test", "test"},      {"testing", "test"}};
  const std::string lower = lower_case(name);
  Meaning meaning;
  // With digits, as in images2, the name also tells one folder of photos from another.
  const bool numbered = lower.find_first_of("0123456789") != std::string::npos;
  for (const std::string_view word : split(lower, "0123456789_- ")) {
    if (sides.contains(word)) {
      meaning.side = sides.at(word);
    } else if (!numbered && (kPhotoFolders.contains(word) || kLabelFolders.contains(word))) {
      (kPhotoFolders.contains(word) ? meaning.photos : meaning.labels) = true;
      meaning.masks = meaning.masks || word.starts_with("mask") || word == "segmentationclass";
    } else {
      return {};
    }
  }
  return meaning;
}

fs::path above(const fs::path& folder) { return (folder / "..").lexically_normal(); }

std::string own_name(const fs::path& folder) {
  return (fs::absolute(folder) / "x").lexically_normal().parent_path().filename();
}

std::vector<fs::directory_entry> list_folder(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), fs::directory_iterator{});
  if (error) throw Error("cannot list {}: {}", folder, error.message());
  std::ranges::sort(entries, {},
                    [](const fs::directory_entry& entry) -> const std::string& { return entry.path().native(); });
  return entries;
}

/// Whether the first few pictures of a folder all look like masks.
bool starts_with_masks(const std::vector<fs::directory_entry>& entries) {
  constexpr int kSamples = 3;
  int masks = 0;
  for (const fs::path& path : entries) {
    if (!looks_like_photo(path) || path.filename().string().starts_with('.')) continue;
    if (!looks_like_mask(path)) return false;
    if (++masks == kSamples) break;
  }
  return true;
}

}  // namespace

SetFiles::SetFiles(const fs::path& input, const fs::path& photo_folder) {
  for (const fs::path& given : {input, photo_folder}) {
    if (!given.empty() && !fs::exists(given)) throw Error("{} does not exist", given);
  }
  const bool is_folder = fs::is_directory(input);
  whole_folder = is_folder || is_class_list(input);
  const fs::path scope = is_folder ? input : input.has_parent_path() ? input.parent_path() : ".";

  // The list of classes may lie above folders such as train/ and labels/.
  std::vector<fs::path> ladder = {scope};
  while (ladder.size() < 3 && meaning_of(own_name(ladder.back())).any()) ladder.push_back(above(ladder.back()));
  const SetFolder* parent = nullptr;
  for (size_t i = ladder.size() - 1; i > 0; --i) {
    SetFolder& folder = enter(parent, ladder[i], "");
    for (const fs::directory_entry& entry : list_folder(ladder[i])) {
      if (is_class_list(entry.path())) folder.class_lists.push_back(entry.path());
    }
    parent = &folder;
  }
  SetFolder& root = enter(parent, scope, "");
  root.of_labels = meaning_of(own_name(scope)).labels || (ladder.size() > 2 && meaning_of(own_name(ladder[1])).labels);
  root.of_masks = meaning_of(own_name(scope)).masks;
  search(root, 0);

  if (!photo_folder.empty()) {
    const auto labels = std::pair(masks, texts);
    photos.clear();
    visited_.clear();
    search(enter(nullptr, photo_folder, ""), 0);
    std::tie(masks, texts) = labels;
  } else if (photos.empty() || (texts.empty() && masks.empty())) {
    search_around(scope);
  }
  if (!whole_folder) {
    masks.clear();
    texts = {{&root, input.filename()}};
  }
}

SetFolder& SetFiles::enter(const SetFolder* parent, const fs::path& path, const std::string& name) {
  SetFolder& folder = folders_.emplace_back(parent != nullptr ? *parent : SetFolder());
  folder.path = path;
  folder.parent = parent;
  folder.class_lists.clear();
  const Meaning meaning = meaning_of(name);
  // The folders inside masks/ repeat those inside images/, whatever they are called.
  const bool repeated = folder.of_masks && parent->named;
  folder.named = !name.empty();
  if ((meaning.photos || meaning.labels) && !repeated) {
    folder.of_photos = meaning.photos;
    folder.of_labels = meaning.labels;
    folder.of_masks = meaning.masks;
  }
  if (folder.side.empty() && !meaning.side.empty()) {
    folder.side = meaning.side;
    folder.key += (meaning.photos || meaning.labels ? meaning.side : name) + '/';
  } else if (!name.empty() && !meaning.photos && !meaning.labels) {
    folder.key += name + '/';
    folder.name += name + '/';
  }
  return folder;
}

void SetFiles::search(SetFolder& folder, int depth) {
  if (!visited_.insert(fs::canonical(folder.path)).second) return;  // Links can form circles.
  const std::vector<fs::directory_entry> entries = list_folder(folder.path);
  // A folder called labels/ may hold masks, or the photos beside their label files.
  const bool of_masks = folder.of_masks || (folder.of_labels && starts_with_masks(entries));
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    const std::string name = path.filename();
    const std::string lower = lower_case(name);
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (std::error_code error; entry.is_directory(error)) {
      // What Hairline wrote is passed over, unless it is the set's own photos or masks.
      if (!is_output_folder(path) || (depth == 0 && meaning_of(name).any()))
        search(enter(&folder, path, name), depth + 1);
    } else if (looks_like_photo(path)) {
      (of_masks || stem_of(lower).ends_with(kMaskSuffix) ? masks : photos).push_back({&folder, name});
    } else if (is_class_list(path)) {
      folder.class_lists.push_back(path);
    } else if (lower.ends_with(".txt") || lower.ends_with(".xml") || lower.ends_with(".json")) {
      texts.push_back({&folder, name});
    }
  }
}

void SetFiles::search_around(const fs::path& scope) {
  const auto is_half = [](const fs::path& folder) {
    const Meaning meaning = meaning_of(own_name(folder));
    return meaning.photos || meaning.labels;
  };
  const fs::path half = is_half(scope) ? scope : above(scope);
  if (!is_half(half)) return;
  const bool need_photos = photos.empty();
  const std::string side = meaning_of(own_name(half)).side;
  for (const fs::directory_entry& entry : list_folder(above(half))) {
    const Meaning other = meaning_of(entry.path().filename());
    // COCO keeps its photos in val2017/ and the like, beside annotations/.
    const bool wanted = need_photos ? !other.labels && other.any() : other.labels;
    if (!wanted || (!side.empty() && other.side != side)) continue;
    const fs::path path = half == scope ? entry.path() : entry.path() / own_name(scope);
    if (!fs::is_directory(path)) continue;
    SetFolder& folder = enter(&folders_.front(), path, side.empty() ? entry.path().filename() : "");
    folder.of_labels = other.labels;
    folder.of_masks = other.masks;
    folder.of_photos = !other.labels;
    search(folder, 1);
  }
}

void SetFiles::find_masks_by_content() {
  std::set<const SetFolder*> seen;
  std::set<const SetFolder*> of_photos;
  for (const SetFile& file : photos) {
    if (seen.insert(file.folder).second && !starts_with_masks(list_folder(file.folder->path)))
      of_photos.insert(file.folder);
  }
  const auto moved =
      std::ranges::stable_partition(photos, [&](const SetFile& file) { return of_photos.contains(file.folder); });
  masks.assign(moved.begin(), moved.end());
  photos.erase(moved.begin(), moved.end());
}

}  // namespace hairline
