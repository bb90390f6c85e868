#pragma once

#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

struct PhotoFile {
  fs::path path;
  /// What results call it: its path inside its input folder, led by as many parent folders as tell it from the others.
  std::string name;
};

/// The files given and the photos anywhere inside the folders given, each once, sorted by name. Hidden files, the
/// system's folders and Hairline's own are passed over, as is the subfolder `except`. Throws when an input is missing
/// or no photo is found.
std::vector<PhotoFile> find_photos(const std::vector<fs::path>& inputs, const fs::path& except = {});

/// The same, with videos too, and with each raw file that has no photo of its name, so that it is not lost unnoticed.
std::vector<PhotoFile> find_photos_and_videos(const std::vector<fs::path>& inputs, const fs::path& except = {});

/// Throws where one of the `files` lies in those `subfolders` of `output`, whose files a run replaces or removes.
void refuse_inputs_inside(const std::vector<PhotoFile>& files, const fs::path& output,
                          const std::vector<std::string>& subfolders);

/// These go by the extension.
bool looks_like_photo(const fs::path& path);
bool is_raw(const fs::path& path);
bool is_video(const fs::path& path);

/// The names of files that stand for each photo, such as masks: its name with the extension replaced. Photos that
/// differ by extension alone keep theirs in front of the new one.
std::vector<fs::path> companion_names(const std::vector<PhotoFile>& photos, std::string_view extension);

}  // namespace hairline
