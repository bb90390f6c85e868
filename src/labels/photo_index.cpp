#include "labels/photo_index.h"

#include <algorithm>

#include "core/text.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

/// Servers put underscores for spaces, and Windows ignores letter case.
std::string loosely(std::string_view name) {
  std::string key = lower_case(name);
  std::ranges::replace(key, ' ', '_');
  return key;
}

/// Label Studio puts eight hex digits and a dash in front of what is uploaded.
std::string without_upload_prefix(const std::string& stem) {
  return stem.size() > 9 && stem.find_first_not_of("0123456789abcdef") == 8 && stem[8] == '-' ? stem.substr(9) : stem;
}

}  // namespace

PhotoIndex::PhotoIndex(const std::vector<SetFile>& photos) : photos_(photos) {
  for (size_t i = 0; i < photos.size(); ++i) {
    by_stem_[loosely(stem_of(photos[i].name))].push_back(i);
    keys_.insert(photos[i].folder->key);
  }
}

std::vector<size_t> PhotoIndex::find(const SetFile& label, std::string written, bool one_photo) const {
  std::ranges::replace(written, '\\', '/');
  const std::string name = written.substr(written.rfind('/') + 1);
  if (one_photo) {
    const std::string own = stem_of(label.name);
    if (auto found = best(label, own, name, true); !found.empty()) return found;
    // As in a.jpg.txt and a_mask.png.
    if (looks_like_photo(own)) return best(label, stem_of(own), own, true);
    if (lower_case(own).ends_with(kMaskSuffix))
      return best(label, own.substr(0, own.size() - kMaskSuffix.size()), "", true);
    written = name;
  }
  if (name.empty()) return {};
  const std::string stem = looks_like_photo(name) ? stem_of(name) : name;
  const std::vector<size_t> found = best(label, stem, written, one_photo);
  return found.empty() ? best(label, without_upload_prefix(stem), written, one_photo) : found;
}

std::vector<size_t> PhotoIndex::best(const SetFile& label, const std::string& stem, const std::string& written,
                                     bool one_photo) const {
  const auto candidates = by_stem_.find(loosely(stem));
  if (candidates == by_stem_.end()) return {};
  const SetFolder& home = *label.folder;
  const bool must_be_beside = one_photo && keys_.contains(home.key);
  std::vector<size_t> found;
  std::tuple<size_t, bool, bool, bool, bool> highest;
  for (const size_t i : candidates->second) {
    const SetFolder& folder = *photos_[i].folder;
    if (must_be_beside && folder.key != home.key) continue;
    if (!home.side.empty() && !folder.side.empty() && home.side != folder.side) continue;
    const std::string path = folder.path.native() + '/' + photos_[i].name;
    // How many whole parts the two paths share at their ends.
    const std::string wanted = '/' + written;
    const auto shared = std::mismatch(wanted.rbegin(), wanted.rend(), path.rbegin(), path.rend()).first;
    const size_t parts = std::count(wanted.rbegin(), shared, '/');
    // A file such as instances_val2017.json names its side.
    const bool named =
        !folder.side.empty() && lower_case(label.name).find(folder.side.substr(0, 3)) != std::string::npos;
    const std::tuple score(parts, folder.key == home.key, named || (!home.side.empty() && folder.side == home.side),
                           !folder.of_labels, stem_of(photos_[i].name) == stem);
    if (found.empty() || score > highest) {
      found.clear();
      highest = score;
    }
    if (score == highest) found.push_back(i);
  }
  return found;
}

}  // namespace hairline
