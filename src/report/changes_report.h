#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/picture_reader.h"
#include "report/summary.h"
#include "survey/changes.h"

namespace hairline {

/// Two surveys and what changed between them.
struct Compared {
  const FiledSurvey& before;
  const FiledSurvey& now;
  const Comparison& comparison;
  UnitSystem units;
};

/// What changed, and what makes the two surveys hard to compare.
std::vector<Statement> summarise(const Compared& compared);

/// The kinds of scale that a survey's photos have.
std::string scale_sources(const FiledSurvey& survey);

std::string changes_csv(const Compared& compared);

/// Writes report.html to `folder`, and its crops to `folder/assets`.
void write_changes_page(const Compared& compared, PictureReader& old_pictures, PictureReader& new_pictures,
                        const fs::path& folder);

/// A change's row of changes.csv.
nlohmann::ordered_json change_row(const Compared& compared, const Change& change);

}  // namespace hairline
