#include "pipeline/survey_folder.h"

#include <array>
#include <set>

#include "core/files.h"
#include "report/dxf.h"
#include "report/geojson.h"
#include "report/html.h"
#include "report/read_survey.h"
#include "report/survey_json.h"
#include "report/tables.h"

namespace hairline {
namespace {

constexpr std::array kFileNames = {"survey.json", "cracks.csv",     "photos.csv", "elements.csv",
                                   "map.dxf",     "cracks.geojson", "report.html"};
constexpr std::string_view kRemedy = "choose another folder, or add --replace";

/// Assets are only ever replaced whole, so a hard link is as good as a copy, and takes no room.
void link_or_copy(const fs::path& file, const fs::path& copy) {
  std::error_code unsupported;
  fs::create_hard_link(file, copy, unsupported);
  if (unsupported) fs::copy_file(file, copy);
}

fs::path keep_reviewed_report(const fs::path& folder, const std::string& next_survey) {
  if (!is_reviewed_report(folder / "report.html")) return {};
  if (fs::exists(folder / "survey.json") && read_file(folder / "survey.json") == next_survey) return {};
  const fs::path partial = folder / "kept" / ".partial";
  fs::remove_all(partial);
  fs::create_directories(partial / "assets");
  for (const char* name : kFileNames) {
    if (fs::exists(folder / name)) fs::copy_file(folder / name, partial / name);  // People edit these in place.
  }
  std::error_code missing;
  for (const fs::directory_entry& asset : fs::directory_iterator(folder / "assets", missing)) {
    if (asset.is_regular_file()) link_or_copy(asset, partial / "assets" / asset.path().filename());
  }
  size_t number = 1;
  while (fs::exists(folder / "kept" / std::to_string(number))) ++number;
  fs::path kept = folder / "kept" / std::to_string(number);
  fs::rename(partial, kept);
  return kept;
}

}  // namespace

EarlierSurvey::EarlierSurvey(fs::path folder) : folder_(std::move(folder)) {
  if (fs::exists(folder_ / "changes.csv")) throw Error("{} holds a comparison of two surveys; {}", folder_, kRemedy);
  if (!fs::exists(folder_ / "survey.json")) {
    for (const char* name : kFileNames) {
      if (fs::exists(folder_ / name)) throw Error("{} is not part of a survey; {}", folder_ / name, kRemedy);
    }
    return;
  }
  for (const FiledPhoto& photo : read_survey(folder_, false).photos) {
    if (!photo.size.empty()) paths_and_fingerprints_.emplace_back(photo.file.path, photo.fingerprint);
  }
}

void EarlierSurvey::refuse_missing_photos(const Survey& next) const {
  std::set<fs::path> paths;
  for (const SurveyPhoto& photo : next.photos) paths.insert(fs::weakly_canonical(fs::absolute(photo.file.path)));
  std::set<std::string> contents;
  for (const auto& [earlier, content] : paths_and_fingerprints_) {
    if (paths.contains(earlier)) continue;
    if (contents.empty()) {
      for (const fs::path& path : paths) contents.insert(fs::is_regular_file(path) ? fingerprint(read_file(path)) : "");
    }
    if (contents.contains(content)) continue;
    throw Error("{} holds a survey with photos that are not among these, such as {}; {}", folder_, earlier, kRemedy);
  }
}

void EarlierSurvey::refuse_other_photos(const Survey& next) const {
  std::set<std::string> contents;
  for (const SurveyPhoto& photo : next.photos) contents.insert(photo.fingerprint);
  const size_t changed = std::ranges::count_if(paths_and_fingerprints_,
                                               [&](const auto& earlier) { return !contents.contains(earlier.second); });
  if (changed > 1 && 2 * changed > paths_and_fingerprints_.size()) {
    throw Error("{} holds a survey of other photos under the same names: {} of its {} differ; {}", folder_, changed,
                paths_and_fingerprints_.size(), kRemedy);
  }
}

void write_results(Survey& survey, const fs::path& folder) {
  const std::string everything = survey_json(survey);
  survey.kept_copy = keep_reviewed_report(folder, everything);
  Assets assets(folder / "assets");
  FileSet files;
  files.add(folder / "survey.json", everything);  // First, since it marks the others as a survey's.
  files.add(folder / "cracks.csv", cracks_csv(survey));
  files.add(folder / "photos.csv", photos_csv(survey));
  files.add(folder / "elements.csv", elements_csv(survey));
  files.add(folder / "map.dxf", map_dxf(survey));
  files.add(folder / "cracks.geojson", cracks_geojson(survey));
  files.add(folder / "report.html", report_html(survey, assets));
  files.commit();
  assets.remove_the_rest();
}

}  // namespace hairline
