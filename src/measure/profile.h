#pragma once

#include <optional>
#include <vector>

#include "measure/development.h"

namespace hairline {

/// The width, in samples, of the dark dip within `radius` samples of the middle of a grey profile taken across a crack.
/// Empty where no dip stands out from the concrete beside it.
///
/// Blur spreads a dip but keeps its area, so a thin crack's width is that area over the depth that it would have
/// unblurred (after Benz and Rodehorst, MVA 2021). A crack wide enough to show a flat floor is measured between its
/// edges instead, about half-way up its own depth, since real interiors are not black. `flatness` is the photo's
/// `Development::flatness`. docs/accuracy.md has the figures.
std::optional<float> dip_width(const std::vector<float>& grey, float radius, float flatness);

/// Half the 95 % interval of a width that `dip_width` gave, in pixels. It joins the errors on real profiles with what
/// the other developments that the photo allows would read.
double width_error_px(double width_px, const Development& development);

}  // namespace hairline
