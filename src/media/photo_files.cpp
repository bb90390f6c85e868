#include "media/photo_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/files.h"
#include "core/json.h"
#include "core/text.h"
#include "media/video_source.h"

namespace hairline {
namespace {

struct Found {
  fs::path path;
  fs::path name;
  fs::path above;  ///< The absolute folder that `name` starts from.
};

/// Dot files, and the folders in which systems keep deleted files and thumbnails.
bool is_hidden(const fs::path& path) {
  static const std::set<std::string> folders = {"$recycle.bin", "system volume information", "lost+found", "@eadir",
                                                "#recycle"};
  const std::string name = lower_case(path.filename().string());
  return name.starts_with('.') || folders.contains(name);
}

void search(const fs::path& folder, const fs::path& inside, const fs::path& root, bool videos,
            std::set<fs::path>& visited, std::vector<Found>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;  // Links can form circles.
  std::error_code error;
  const std::set<fs::path> entries(fs::directory_iterator(folder, error), fs::directory_iterator{});
  if (error) throw Error("cannot list {}: {}", folder, error.message());
  for (const fs::path& path : entries) {
    if (is_hidden(path)) continue;
    if (fs::is_directory(path, error)) {
      if (!is_output_folder(path)) search(path, inside / path.filename(), root, videos, visited, found);
    } else if (looks_like_photo(path) || (videos && (is_video(path) || is_raw(path)))) {
      found.push_back({path, inside / path.filename(), root});
    }
  }
}

/// Where two inputs hold the same name, every name gains a parent folder, until all differ.
void make_names_unique(std::vector<Found>& found) {
  const auto names_repeat = [&] {
    std::set<fs::path> names;
    return std::ranges::any_of(found, [&](const Found& file) { return !names.insert(file.name).second; });
  };
  const auto can_grow = [](const Found& file) { return file.above.has_relative_path(); };
  while (names_repeat() && std::ranges::any_of(found, can_grow)) {
    for (Found& file : found) {
      file.name = file.above.filename() / file.name;
      file.above = file.above.parent_path();
    }
  }
}

/// Results are written in UTF-8, where names in an older encoding, as from a ZIP file, can all come out the same. Such
/// names have their bytes spelt out as in a URL.
void tell_foreign_names_apart(std::vector<PhotoFile>& photos) {
  std::map<std::string, int> uses;
  for (const PhotoFile& photo : photos) ++uses[to_text(photo.name)];
  for (PhotoFile& photo : photos) {
    if (uses[to_text(photo.name)] == 1) continue;
    std::string spelt;
    for (const unsigned char c : photo.name) spelt += c < 128 ? std::format("{:c}", c) : std::format("%{:02X}", c);
    photo.name = spelt;
  }
}

void drop_developed_raws(std::vector<Found>& found) {
  const auto stem = [](const Found& file) { return lower_case(file.path.stem().string()); };
  std::set<std::string> developed;
  for (const Found& file : found) {
    if (looks_like_photo(file.path)) developed.insert(stem(file));
  }
  std::erase_if(found, [&](const Found& file) { return is_raw(file.path) && developed.contains(stem(file)); });
}

std::vector<PhotoFile> find_files(const std::vector<fs::path>& inputs, const fs::path& except, bool videos) {
  std::vector<Found> found;
  std::set<fs::path> visited;
  if (fs::is_directory(except)) visited.insert(fs::canonical(except));
  std::vector<std::string> searched;
  for (const fs::path& input : std::set(inputs.begin(), inputs.end())) {
    if (is_live(input)) throw UsageError("{} is a live source, which only detect reads", public_name(input));
    if (!fs::exists(input)) throw UsageError("{} does not exist", public_name(input));
    searched.push_back(input.string());
    if (fs::is_directory(input)) {
      search(input, {}, fs::canonical(input), videos, visited, found);
    } else {
      found.push_back({input, input.filename(), fs::canonical(fs::absolute(input).parent_path())});
    }
  }
  std::erase_if(found, [&](const Found& file) { return !visited.insert(file.above / file.name).second; });
  drop_developed_raws(found);
  if (found.empty())
    throw Error("no JPEG, HEIC, PNG, TIFF, WebP or BMP photos{} in {}", videos ? ", and no videos," : "",
                join(searched));
  make_names_unique(found);

  std::vector<PhotoFile> photos;
  photos.reserve(found.size());
  for (const Found& file : found) photos.push_back({file.path, file.name.generic_string()});
  std::ranges::sort(photos, {}, &PhotoFile::name);
  return photos;
}

}  // namespace

std::vector<PhotoFile> find_photos(const std::vector<fs::path>& inputs, const fs::path& except) {
  return find_files(inputs, except, false);
}

std::vector<PhotoFile> find_photos_and_videos(const std::vector<fs::path>& inputs, const fs::path& except) {
  std::vector<PhotoFile> files = find_files(inputs, except, true);
  tell_foreign_names_apart(files);
  return files;
}

void refuse_inputs_inside(const std::vector<PhotoFile>& files, const fs::path& output,
                          const std::vector<std::string>& subfolders) {
  for (const std::string& name : subfolders) {
    if (!fs::is_directory(output / name)) continue;
    const std::string folder = (fs::canonical(output / name) / "").string();
    for (const PhotoFile& file : files) {
      std::error_code missing;
      if (!fs::canonical(file.path, missing).string().starts_with(folder)) continue;
      throw UsageError("{} would be overwritten, since this run fills {}; choose another output folder", file.path,
                       output / name);
    }
  }
}

bool looks_like_photo(const fs::path& path) {
  static const std::set<std::string> extensions = {".jpg",  ".jpeg", ".jpe",  ".mpo",  ".png", ".tif", ".tiff",
                                                   ".webp", ".bmp",  ".heic", ".heif", ".hif", ".jfif"};
  return extensions.contains(lower_case(path.extension().string()));
}

bool is_raw(const fs::path& path) {
  static const std::set<std::string> extensions = {".dng", ".arw", ".cr2", ".cr3", ".nef", ".orf", ".raf", ".rw2"};
  return extensions.contains(lower_case(path.extension().string()));
}

bool is_video(const fs::path& path) {
  static const std::set<std::string> extensions = {".mp4", ".mov", ".m4v", ".mkv", ".webm",
                                                   ".avi", ".ts",  ".mts", ".m2ts"};
  return extensions.contains(lower_case(path.extension().string()));
}

std::vector<fs::path> companion_names(const std::vector<PhotoFile>& photos, std::string_view extension) {
  std::map<fs::path, int> uses;
  std::vector<fs::path> names;
  for (const PhotoFile& photo : photos) ++uses[names.emplace_back(fs::path(photo.name).replace_extension(extension))];
  for (size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] > 1) names[i] = photos[i].name + std::string(extension);
  }
  return names;
}

}  // namespace hairline
