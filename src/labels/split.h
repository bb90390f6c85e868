#pragma once

#include <array>
#include <cstdint>

#include "labels/labelled_set.h"

namespace hairline {

inline const std::array<std::string, 3> kSides = {"train", "valid", "test"};

/// Gives each photo its `side`, keeping each of the `groups` whole. Each class, and the photos with nothing in them,
/// are shared out as near to `shares` (which add up to 1) as the groups allow.
void assign_sides(LabelledSet& set, const std::vector<std::vector<size_t>>& groups, const std::array<double, 3>& shares,
                  uint64_t seed);

}  // namespace hairline
