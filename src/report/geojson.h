#pragma once

#include "survey/survey.h"

namespace hairline {

/// A point for each crack whose position is known, at its widest stretch, with its row of cracks.csv.
std::string cracks_geojson(const Survey& survey);

}  // namespace hairline
