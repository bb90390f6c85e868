#pragma once

#include "core/json.h"
#include "core/options.h"
#include "core/progress.h"
#include "report/summary.h"

namespace hairline {

struct DiffOptions {
  fs::path old_survey;
  fs::path new_survey;
  fs::path output;
  std::string units = "same";
};

/// All but the three folders.
OptionList options_of(DiffOptions& options);

struct DiffSummary {
  std::vector<Statement> statements;  ///< The report's first lines.
  std::vector<Json> rows;             ///< Those of changes.csv.
};

/// Compares two folders that `inspect` wrote, and writes report.html, changes.csv and carried-review.json to the output
/// folder.
DiffSummary diff(const DiffOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
