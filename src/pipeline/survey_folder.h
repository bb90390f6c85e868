#pragma once

#include "survey/survey.h"

/// The output folder of `inspect`: what may be replaced there, and replacing it.
namespace hairline {

/// The photos of the survey that a folder already holds. A run may add photos to it, and find them moved or some of
/// them changed, but must not lose any.
class EarlierSurvey {
 public:
  /// Throws where `folder` holds something else under the names of a survey's files.
  explicit EarlierSurvey(fs::path folder);

  /// Throws where one of its photos is not in `next`, which need not have been examined.
  void refuse_missing_photos(const Survey& next) const;
  /// Throws where most of its photos have other content in `next`, as when another card is read under the same name.
  void refuse_other_photos(const Survey& next) const;

 private:
  fs::path folder_;
  std::vector<std::pair<fs::path, std::string>> paths_and_fingerprints_;
};

/// Replaces the report and its tables together. A reviewed report that would change is first copied whole into the next
/// numbered folder of `folder`/kept, and named in `survey.kept_copy`.
void write_results(Survey& survey, const fs::path& folder);

}  // namespace hairline
