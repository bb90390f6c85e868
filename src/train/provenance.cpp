#include "train/provenance.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/files.h"
#include "core/parallel.h"
#include "core/text.h"
#include "train/box_recipe.h"
#include "train/examples.h"
#include "train/transfer.h"

namespace hairline {
namespace {

std::string fingerprint_of(const LabelledSet& set) {
  std::map<fs::path, size_t> places;  // One file may hold the labels of every photo.
  std::vector<fs::path> files;
  for (const LabelledPhoto& photo : set.photos) {
    for (const fs::path& file : {photo.photo, photo.source}) {
      if (places.try_emplace(file, files.size()).second) files.push_back(file);
    }
  }
  std::vector<std::string> contents(files.size());
  parallel_for(files.size(), [&](size_t i) { contents[i] = files[i].empty() ? "" : fingerprint(read_file(files[i])); });
  std::string all = join(set.classes, "\n");
  for (const LabelledPhoto& photo : set.photos)
    all += std::format("\n{} {}", contents[places[photo.photo]], contents[places[photo.source]]);
  return fingerprint(all);
}

std::string fingerprint_of_set(const fs::path& set) {
  return set.empty() ? "" : fingerprint_of(read_labelled_set(set));
}

std::string fingerprint_of_start(const fs::path& from) {
  return from.empty() ? "" : fingerprint(checkpoint_bytes(from));
}

}  // namespace

Provenance provenance_of(Recipe recipe) {
  std::string data = fingerprint_of_set(std::exchange(recipe.validation, {}));
  for (Source& source : recipe.sources)
    data += fingerprint_of(list_examples(source.kind, std::exchange(source.path, {})));
  const std::string start = fingerprint_of_start(std::exchange(recipe.from, {}));
  return {to_yaml(recipe), fingerprint(data), start};
}

Provenance provenance_of(BoxRecipe recipe) {
  std::string data = fingerprint_of_set(std::exchange(recipe.validation, {}));
  data += fingerprint_of_set(std::exchange(recipe.train, {}));
  std::string start = fingerprint_of_start(std::exchange(recipe.from, {}));
  const std::string backbone = std::exchange(recipe.pretrained, {});
  if (start.empty() && !backbone.empty()) start = fingerprint(is_hub_name(backbone) ? backbone : read_file(backbone));
  return {to_yaml(recipe), fingerprint(data), start};
}

void require_same_run(const fs::path& folder, const Provenance& then, const Provenance& now) {
  if (then.recipe != now.recipe) {
    const auto old_lines = split(then.recipe, "\n");
    const auto new_lines = split(now.recipe, "\n");
    const auto [old_line, new_line] = std::ranges::mismatch(old_lines, new_lines);
    throw Error("the run in {} has other settings, '{}' where this has '{}'; restore them, or choose another folder",
                folder, old_line == old_lines.end() ? "" : trim(*old_line),
                new_line == new_lines.end() ? "" : trim(*new_line));
  }
  if (then.start != now.start) {
    throw Error("the run in {} started from other weights; give the same --from, or choose another folder", folder);
  }
  if (then.data != now.data) {
    throw Error("the photos or labels have changed since the run in {} began; restore them, or choose another folder",
                folder);
  }
}

}  // namespace hairline
