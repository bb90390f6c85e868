#include "pipeline/inspect_job.h"

#include <set>

#include "core/files.h"
#include "pipeline/drawn_cracks.h"
#include "pipeline/kept_copy.h"
#include "report/dxf.h"
#include "report/geojson.h"
#include "report/html.h"
#include "report/read_survey.h"
#include "report/review_json.h"
#include "report/survey_json.h"
#include "report/tables.h"
#include "survey/apply_review.h"
#include "survey/faces.h"
#include "survey/grade_cracks.h"
#include "survey/list_cracks.h"
#include "survey/photo_checks.h"
#include "survey/poses.h"
#include "survey/quantities.h"

namespace hairline {
namespace {

/// A run may add photos to the folder's survey, and find them changed or moved, but must not lose any.
void refuse_to_lose_photos(const Survey& survey, const fs::path& output) {
  if (fs::exists(output / "changes.csv"))
    throw Error("{} holds a comparison of two surveys; choose another folder, or add --replace", output);
  if (!fs::exists(output / "survey.json")) return;
  std::set<fs::path> paths;
  for (const SurveyPhoto& photo : survey.photos) paths.insert(fs::weakly_canonical(fs::absolute(photo.file.path)));
  std::set<std::string> contents;
  for (const FiledPhoto& earlier : read_survey(output, false).photos) {
    if (paths.contains(earlier.file.path) || earlier.size.empty()) continue;
    if (contents.empty()) {
      for (const fs::path& path : paths) contents.insert(fs::is_regular_file(path) ? fingerprint(read_file(path)) : "");
    }
    if (contents.contains(earlier.fingerprint)) continue;
    throw Error(
        "{} holds a survey with photos that are not among these, such as {}; choose another folder, or add --replace",
        output, earlier.file.path);
  }
}

void write_results(Survey& survey, const fs::path& output) {
  const std::string everything = survey_json(survey);
  survey.kept_copy = keep_reviewed_report(output, everything);
  write_file(output / "survey.json", everything);
  write_file(output / "cracks.csv", cracks_csv(survey));
  write_file(output / "photos.csv", photos_csv(survey));
  write_file(output / "elements.csv", elements_csv(survey));
  write_file(output / "map.dxf", map_dxf(survey));
  write_file(output / "cracks.geojson", cracks_geojson(survey));
  write_report(survey, output);
}

}  // namespace

OptionList options_of(InspectOptions& options) {
  OptionList list;
  for (const ScaleKey& key : scale_keys()) {
    list.add({key.name, key.placeholder, key.help, [&](const std::string& text) { key.read(options.scale, text); },
              key.repeatable});
  }
  list.path("camera-table", options.camera_table, "More cameras, in the form of data/cameras.yaml")
      .text(
          "standard", options.standard,
          "aashto-rc, aashto-psc, aci-224r/CLASS, eurocode-2/CLASS or a rule file (default: the worse of AASHTO's two)")
      .path("site", options.site, "A YAML file that maps folders to elements, each with its own standard and scale")
      .path("poses", options.poses, "A COLMAP or OpenSfM reconstruction of the photos, for surfaces that are not flat")
      .choice("quality", options.quality, {"flag", "paper"},
              "flag inspects every photo; paper drops some by the rule of Yang et al.")
      .path("from-masks", options.source.masks, "Measure the masks in this folder instead of detecting")
      .path("review", options.review, "Apply the decisions that were exported from report.html")
      .choice("units", options.units, {"metric", "us"}, "us gives inches and feet")
      .flag("replace", options.replace, "Overwrite a survey of other photos in the output folder");
  for (const CoverKey& key : cover_keys())
    list.add({key.name, key.placeholder, key.help, [&](const std::string& text) { key.read(options.cover, text); }});
  add_frame_options(list, options.frames);
  add_model_options(list, options.source.model, options.source.device);
  return list;
}

Survey inspect(const InspectOptions& options, const Progress& progress) {
  const std::vector<PhotoFile> files = find_photos_and_videos(options.inputs, options.source.masks);
  const std::vector<KnownCamera> cameras = load_camera_table(options.camera_table);
  const auto reconstructions =
      options.poses.empty() ? std::vector<Reconstruction>() : read_reconstructions(options.poses);
  Survey survey{.site = load_site(options.site, options.inputs, options.standard, options.scale, options.cover),
                .units = UnitSystem::named(options.units)};
  if (!options.review.empty()) survey.review = read_review(options.review);
  for (const PhotoFile& file : files)
    survey.photos.push_back({.file = file, .element = survey.site.element_of(file.path)});
  const FolderLock lock(options.output, {"assets", "saved", "frames", "kept"},
                        options.shard.is_set() ? FolderLock::kWithShards : FolderLock::kAlone);
  take_video_frames(survey, options.inputs, options.frames, options.output, progress);
  check_known_lengths(survey);
  if (!options.replace) refuse_to_lose_photos(survey, options.output);

  examine_photos(survey, options.source, options.output, progress, options.shard);
  if (options.shard.is_set()) return survey;
  screen_photos(survey, options.quality == "paper");
  apply_clicked_scales(survey);
  find_own_scales(survey, cameras);
  place_by_poses(survey, reconstructions);
  find_faces(survey, saved_features(options.output), progress);
  rate_resolution(survey);
  list_cracks(survey);
  apply_review(survey, measure_drawn_cracks(survey, options.output / "assets"));
  grade_cracks(survey);
  count_quantities(survey);

  write_results(survey, options.output);
  remove_unused_results(survey, options.output);
  return survey;
}

}  // namespace hairline
