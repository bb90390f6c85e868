#pragma once

#include <map>

#include "survey/survey.h"

namespace hairline {

/// Measures the cracks that the review draws, adds them to their photos' results, and gives those photos pictures in
/// `assets` that show them at full resolution. Returns them by their decision's place in the list.
std::map<size_t, Sighting> measure_drawn_cracks(Survey& survey, const fs::path& assets);

}  // namespace hairline
