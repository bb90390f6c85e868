#pragma once

#include "survey/links.h"

namespace hairline {

/// Sorts the inspected photos that have no face yet into faces, element by element. Those of a flat face are placed on
/// it and share its scale. An element's only photo is a face by itself; any other that overlaps none gets no face.
void find_faces(Survey& survey, const FeatureSource& features, const Progress& progress);

}  // namespace hairline
