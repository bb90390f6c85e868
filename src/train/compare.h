#pragma once

#include "train/study.h"

namespace hairline {

struct CompareOptions {
  /// Shipped models, model files, runs' folders, and box recipes, which are trained first.
  std::vector<fs::path> models;
  fs::path test;
  StudyOptions study;
};

/// Writes comparison.csv, comparison.md and pr-curves.svg, and returns the table: for each model its scores, size,
/// FLOPs and frames a second.
std::string compare(const CompareOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
