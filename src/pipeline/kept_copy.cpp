#include "pipeline/kept_copy.h"

#include "core/files.h"
#include "report/html.h"

namespace hairline {
namespace {

/// Files are only ever replaced whole, so a hard link is as good as a copy, and takes no room.
void link_or_copy(const fs::path& file, const fs::path& copy) {
  std::error_code unsupported;
  fs::create_hard_link(file, copy, unsupported);
  if (unsupported) fs::copy_file(file, copy);
}

}  // namespace

fs::path keep_reviewed_report(const fs::path& output, const std::string& next_survey) {
  if (!is_reviewed_report(output / "report.html")) return {};
  if (fs::exists(output / "survey.json") && read_file(output / "survey.json") == next_survey) return {};
  const fs::path partial = output / "kept" / ".partial";
  fs::remove_all(partial);
  fs::create_directories(partial / "assets");
  for (const char* name :
       {"report.html", "survey.json", "cracks.csv", "photos.csv", "elements.csv", "map.dxf", "cracks.geojson"}) {
    if (fs::exists(output / name)) fs::copy_file(output / name, partial / name);  // People edit these in place.
  }
  std::error_code missing;
  for (const fs::directory_entry& asset : fs::directory_iterator(output / "assets", missing)) {
    if (asset.is_regular_file()) link_or_copy(asset, partial / "assets" / asset.path().filename());
  }
  size_t number = 1;
  while (fs::exists(output / "kept" / std::to_string(number))) ++number;
  fs::path kept = output / "kept" / std::to_string(number);
  fs::rename(partial, kept);
  return kept;
}

}  // namespace hairline
