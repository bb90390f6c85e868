#include "pipeline/inspect_job.h"

#include <set>

#include "core/files.h"
#include "report/dxf.h"
#include "report/geojson.h"
#include "report/html.h"
#include "report/survey_json.h"
#include "report/tables.h"
#include "survey/faces.h"
#include "survey/grade_cracks.h"
#include "survey/list_cracks.h"
#include "survey/photo_checks.h"
#include "survey/poses.h"

namespace hairline {
namespace {

/// A run may add photos to the folder's survey, and find them changed or moved, but must not lose any.
void refuse_to_lose_photos(const Survey& survey, const fs::path& output) {
  if (!fs::exists(output / "survey.json")) return;
  std::set<fs::path> paths;
  for (const SurveyPhoto& photo : survey.photos) paths.insert(fs::weakly_canonical(fs::absolute(photo.file.path)));
  std::set<std::string> contents;
  for (const EarlierPhoto& earlier : read_survey_photos(output / "survey.json")) {
    if (paths.contains(earlier.path) || !earlier.was_read) continue;
    if (contents.empty()) {
      for (const fs::path& path : paths) contents.insert(fs::is_regular_file(path) ? fingerprint(read_file(path)) : "");
    }
    if (contents.contains(earlier.fingerprint)) continue;
    throw Error(
        "{} holds a survey with photos that are not among these, such as {}; choose another folder, or add --replace",
        output, earlier.path);
  }
}

}  // namespace

Survey inspect(const InspectOptions& options, const Progress& progress) {
  const std::vector<PhotoFile> files = find_photos(options.inputs, options.source.masks);
  const std::vector<KnownCamera> cameras = load_camera_table(options.camera_table);
  const auto reconstructions =
      options.poses.empty() ? std::vector<Reconstruction>() : read_reconstructions(options.poses);
  Survey survey{.site = load_site(options.site, options.inputs, options.standard, options.scale)};
  for (const PhotoFile& file : files)
    survey.photos.push_back({.file = file, .element = survey.site.element_of(file.path)});
  check_known_lengths(survey);
  const FolderLock lock(options.output, {"assets", "saved"});
  if (!options.replace) refuse_to_lose_photos(survey, options.output);

  examine_photos(survey, options.source, options.output, progress);
  screen_photos(survey, options.quality == "paper");
  find_own_scales(survey, cameras);
  place_by_poses(survey, reconstructions);
  find_faces(survey, saved_features(options.output), progress);
  rate_resolution(survey);
  list_cracks(survey);
  grade_cracks(survey);

  write_file(options.output / "survey.json", survey_json(survey));
  write_file(options.output / "cracks.csv", cracks_csv(survey));
  write_file(options.output / "photos.csv", photos_csv(survey));
  write_file(options.output / "map.dxf", map_dxf(survey));
  write_file(options.output / "cracks.geojson", cracks_geojson(survey));
  write_report(survey, options.output);
  remove_unused_results(survey, options.output);
  return survey;
}

}  // namespace hairline
