#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/picture_reader.h"
#include "report/summary.h"
#include "survey/changes.h"

namespace hairline {

class Assets;

/// Two surveys and what changed between them.
struct Compared {
  const FiledSurvey& before;
  const FiledSurvey& now;
  const Comparison& comparison;
  UnitSystem units;
};

/// What the old report said of the cracks that a change lies along.
struct OldFigures {
  std::vector<std::string> ids;
  std::optional<double> length_mm;
  std::optional<double> width_max_mm;
  std::string state;
};

OldFigures old_figures(const Change& change);

/// What changed, and what makes the two surveys hard to compare.
std::vector<Statement> summarise(const Compared& compared);

/// The kinds of scale that a survey's photos have.
std::string scale_sources(const FiledSurvey& survey);

std::string changes_csv(const Compared& compared);

/// The text of report.html. Its crops are written to `assets`.
std::string changes_page(const Compared& compared, PictureReader& old_pictures, PictureReader& new_pictures,
                         Assets& assets);

/// A change's row of changes.csv.
nlohmann::ordered_json change_row(const Compared& compared, const Change& change);

}  // namespace hairline
