#include "pipeline/inspect_job.h"

#include "core/files.h"
#include "pipeline/drawn_cracks.h"
#include "pipeline/survey_folder.h"
#include "report/review_json.h"
#include "survey/apply_review.h"
#include "survey/faces.h"
#include "survey/grade_cracks.h"
#include "survey/list_cracks.h"
#include "survey/photo_checks.h"
#include "survey/poses.h"
#include "survey/quantities.h"

namespace hairline {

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
      .flag("replace", options.replace,
            "Overwrite a survey of other photos, or files of the same names, in the output folder");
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
  const std::vector<std::string> subfolders = {"assets", "saved", "frames", "kept"};
  refuse_inputs_inside(files, options.output, subfolders);
  const FolderLock lock(options.output, subfolders,
                        options.shard.is_set() ? FolderLock::kWithShards : FolderLock::kAlone);
  const auto earlier = options.replace ? std::nullopt : std::optional(EarlierSurvey(options.output));
  take_video_frames(survey, options.inputs, options.frames, options.output, progress);
  check_known_lengths(survey);
  if (earlier) earlier->refuse_missing_photos(survey);

  examine_photos(survey, options.source, options.output, progress, options.shard);
  if (options.shard.is_set()) return survey;
  if (earlier) earlier->refuse_other_photos(survey);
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
