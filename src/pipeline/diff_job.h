#pragma once

#include "core/progress.h"
#include "report/summary.h"

namespace hairline {

struct DiffOptions {
  fs::path old_survey;
  fs::path new_survey;
  fs::path output;
  std::string units;  ///< Empty for the new survey's.
};

/// Compares two folders that `inspect` wrote, and writes report.html, changes.csv and carried-review.json to the output
/// folder. Returns the report's first lines.
std::vector<Statement> diff(const DiffOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
