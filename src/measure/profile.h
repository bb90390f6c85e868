#pragma once

#include <optional>
#include <vector>

namespace hairline {

/// The width, in samples, of the dark dip within `radius` samples of the middle of a grey profile taken across a crack.
/// Empty where no dip stands out from the concrete beside it.
///
/// Blur spreads a dip but keeps its area, so a thin crack's width is that area over the depth that it would have
/// unblurred (after Benz and Rodehorst, MVA 2021). A crack wide enough to show a flat floor is measured between its
/// edges instead, about half-way up its own depth, since real interiors are not black. docs/measuring.md has the
/// figures.
std::optional<float> dip_width(const std::vector<float>& grey, float radius);

/// Half the 95 % interval of a width that `dip_width` gave, in pixels, fitted to its errors on real profiles.
double width_error_px(double width_px);

}  // namespace hairline
