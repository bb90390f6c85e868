#include "pipeline/diff_job.h"

#include "core/files.h"
#include "imaging/sample.h"
#include "pipeline/saved_results.h"
#include "report/assets.h"
#include "report/changes_report.h"
#include "report/pictures.h"
#include "report/read_survey.h"
#include "report/review_json.h"

namespace hairline {
namespace {

/// Those that `inspect` saved or, where they have been deleted, those of the photo's preview, saved in `output`.
Features features_of(const FiledSurvey& survey, const FiledPhoto& photo, PictureReader& pictures,
                     const fs::path& output) {
  const std::string name = photo.saved + ".features";
  for (const fs::path& folder : {survey.folder / "saved", output}) {
    if (auto features = load_features(folder / name)) return std::move(*features);
  }
  Features features = find_features(pictures.preview(photo));
  const int factor = preview_factor(photo.size);
  features.reduction *= factor;
  for (cv::Point2f& point : features.points) point = enlarged(point, factor);
  save_features(output / name, features);
  return features;
}

/// An inspection that is shared out, or was stopped, has only its saved results so far.
void refuse_to_overwrite(const fs::path& output) {
  if (fs::exists(output / "survey.json") || is_output_folder(output / "saved"))
    throw Error("{} holds a survey, whose report would be lost; choose another output folder", output);
  for (const char* name : {"report.html", "changes.csv", "carried-review.json"}) {
    if (fs::exists(output / name) && !is_output_folder(output / "features"))
      throw Error("{} was not written by 'hairline diff'; choose another output folder", output / name);
  }
}

}  // namespace

OptionList options_of(DiffOptions& options) {
  return OptionList().choice("units", options.units, {"same", "metric", "us"},
                             "us gives inches and feet; same follows the later inspection");
}

DiffSummary diff(const DiffOptions& options, const Progress& progress) {
  const FiledSurvey before = read_survey(options.old_survey);
  const FiledSurvey now = read_survey(options.new_survey);
  const UnitSystem units = UnitSystem::named(options.units == "same" ? now.units : options.units);
  refuse_to_overwrite(options.output);
  const FolderLock lock(options.output, {"assets", "features"});
  PictureReader old_pictures(before);
  PictureReader new_pictures(now);
  const auto features = [&](const FiledSurvey& survey, const FiledPhoto& photo) {
    return features_of(survey, photo, &survey == &before ? old_pictures : new_pictures, options.output / "features");
  };

  const Sheets old_sheets(before);
  const Sheets new_sheets(now);
  const Alignment alignment = align(old_sheets, new_sheets, features, progress);
  const Comparison comparison =
      compare_surveys(old_sheets, new_sheets, alignment, std::bind_front(&PictureReader::patch, &old_pictures),
                      std::bind_front(&PictureReader::patch, &new_pictures), units, progress);

  const Compared compared{before, now, comparison, units};
  Assets assets(options.output / "assets");
  FileSet files;
  files.add(options.output / "changes.csv", changes_csv(compared));
  files.add(options.output / "carried-review.json",
            to_text(review_json(carry_review(comparison, before, now), false)) + "\n");
  files.add(options.output / "report.html", changes_page(compared, old_pictures, new_pictures, assets));
  files.commit();
  assets.remove_the_rest();
  fs::remove_all(options.output / "features");

  DiffSummary summary{.statements = summarise(compared)};
  for (const Change& change : comparison.changes) summary.rows.push_back(change_row(compared, change));
  return summary;
}

}  // namespace hairline
