#pragma once

#include "train/study.h"

namespace hairline {

struct TuneOptions {
  fs::path recipe;
  std::string variant;
  StudyOptions study;
};

/// The two sweeps of Yang et al., each with SGD and with Adam: batches of 2, 4 and 8 at a rate of 0.01, ranked by
/// validation; and rates from 1e-5 to 0.1 with batches of 4 for 100 epochs, ranked by the last training loss. Writes a
/// table and a plot of each, and returns the tables.
std::string tune(const TuneOptions& options, const Progress& progress = no_progress);

}  // namespace hairline
