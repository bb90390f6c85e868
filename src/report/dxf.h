#pragma once

#include "survey/survey.h"

namespace hairline {

/// The faces that have a scale, side by side at 1:1 in millimetres with y up, as DXF R12. Each state has a layer, as do
/// labels, outlines and gaps. A reconstructed face keeps its three dimensions.
std::string map_dxf(const Survey& survey);

}  // namespace hairline
