#pragma once

#include "survey/survey.h"

/// Cutting cracks. Each part gets its share of every photo's sighting, which is added to that photo's results.
namespace hairline {

using SampleTest = std::function<bool(const Sample&)>;

struct Cut {
  std::optional<SurveyCrack> removed;
  std::vector<SurveyCrack> rest;  ///< One for each connected piece.
};

/// Takes out the runs of samples that pass `test`, where they are at least `shortest_px` long or a whole line.
Cut cut_out(Survey& survey, const SurveyCrack& crack, const SampleTest& test, double shortest_px = 0);

struct SampleIndex {
  size_t line = 0;
  size_t sample = 0;
  double distance = INFINITY;
};

SampleIndex nearest_sample(const SurveyCrack& crack, cv::Vec3f place);

/// The two sides of a sample. Each other branch goes with the side that it is connected to. Empty at a crack's tip.
std::vector<SurveyCrack> split_at(Survey& survey, const SurveyCrack& crack, SampleIndex at);

}  // namespace hairline
