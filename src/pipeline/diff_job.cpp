#include "pipeline/diff_job.h"

#include "core/files.h"
#include "core/json.h"
#include "imaging/sample.h"
#include "pipeline/saved_results.h"
#include "report/changes_report.h"
#include "report/pictures.h"
#include "report/read_survey.h"
#include "report/review_json.h"

namespace hairline {
namespace {

/// Those that `inspect` saved or, where they have been deleted, those of the photo's preview, saved in `output`.
Features features_of(const FiledSurvey& survey, const FiledPhoto& photo, PictureReader& pictures,
                     const fs::path& output) {
  const fs::path name = fs::path("saved") / (photo.saved + ".features");
  for (const fs::path& folder : {survey.folder, output}) {
    if (auto features = load_features(folder / name)) return std::move(*features);
  }
  Features features = find_features(pictures.preview(photo));
  const int factor = preview_factor(photo.size);
  features.reduction *= factor;
  for (cv::Point2f& point : features.points) point = enlarged(point, factor);
  save_features(output / name, features);
  return features;
}

}  // namespace

std::vector<Statement> diff(const DiffOptions& options, const Progress& progress) {
  const FiledSurvey before = read_survey(options.old_survey);
  const FiledSurvey now = read_survey(options.new_survey);
  const UnitSystem units = UnitSystem::named(options.units.empty() ? now.units : options.units);
  if (fs::exists(options.output / "survey.json"))
    throw Error("{} holds a survey, whose report would be lost; choose another output folder", options.output);
  const FolderLock lock(options.output, {"assets", "saved"});
  PictureReader old_pictures(before);
  PictureReader new_pictures(now);
  const auto features = [&](const FiledSurvey& survey, const FiledPhoto& photo) {
    return features_of(survey, photo, &survey == &before ? old_pictures : new_pictures, options.output);
  };

  const Sheets old_sheets(before);
  const Sheets new_sheets(now);
  const Alignment alignment = align(old_sheets, new_sheets, features, progress);
  const Comparison comparison =
      compare_surveys(old_sheets, new_sheets, alignment, std::bind_front(&PictureReader::patch, &old_pictures),
                      std::bind_front(&PictureReader::patch, &new_pictures), units, progress);

  const Compared compared{before, now, comparison, units};
  write_file(options.output / "changes.csv", changes_csv(compared));
  write_file(options.output / "carried-review.json",
             to_text(review_json(carry_review(comparison, before, now), false)) + "\n");
  write_changes_page(compared, old_pictures, new_pictures, options.output);
  remove_other_files(options.output / "saved", {});
  return summarise(compared);
}

}  // namespace hairline
