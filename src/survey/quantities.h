#pragma once

#include "survey/survey.h"

namespace hairline {

/// Gives each element its length or area in each state. Each face is cut into cells from its top left corner, or into
/// slices for a length. A cell that a crack enters takes the worst such crack's state. Of the others, what the photos
/// show finely enough is in the best state, and the rest is not inspected.
void count_quantities(Survey& survey);

}  // namespace hairline
