#include "pipeline/dataset_output.h"

#include <algorithm>

namespace hairline {
namespace {

fs::path resolved(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path) / "x").parent_path(); }

}  // namespace

NewFolder::NewFolder(const fs::path& path, const std::vector<fs::path>& inputs)
    : path_(resolved(path)), hidden_(path_.parent_path() / ("." + path_.filename().string() + ".hairline-draft")) {
  if (fs::exists(path_) && (!fs::is_directory(path_) || !fs::is_empty(path_) || path_ == fs::current_path())) {
    throw Error("{} is in use, and nothing is overwritten; give a new folder", path);
  }
  for (const fs::path& input : inputs) {
    if (input.empty()) continue;
    const fs::path source = resolved(fs::is_directory(input) ? input : fs::absolute(input).parent_path());
    inside_input_ = inside_input_ || std::ranges::mismatch(source, path_).in1 == source.end();
  }
  lock_.emplace(hidden_);
  for (const fs::path& left : {draft(), scratch()}) fs::remove_all(left);  // What a killed run left.
}

NewFolder::~NewFolder() {
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
}

void NewFolder::finish() {
  if (inside_input_) const FolderLock claim(path_.parent_path(), {path_.filename()});
  std::error_code error;
  fs::rename(draft(), path_, error);
  if (error) throw Error("cannot create the folder {}: {}", path_, error.message());
}

}  // namespace hairline
