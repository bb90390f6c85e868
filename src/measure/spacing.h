#pragma once

#include "measure/samples.h"

namespace hairline {

/// For each crack of one flat surface, in millimetres, the median distance across to the nearest crack that runs beside
/// it. Empty where none does so within `reach_mm` along a third of its length, or where the crack is shorter than half
/// of that distance or than 100 mm. In map cracking, a crack's own branches count.
std::vector<std::optional<double>> find_spacings(const std::vector<const std::vector<SampleLine>*>& cracks,
                                                 double reach_mm);

}  // namespace hairline
