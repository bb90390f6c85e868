#pragma once

#include "survey/survey.h"

namespace hairline {

/// Gives each listed crack its spacing, state, confidence, position and notes.
void grade_cracks(Survey& survey);

}  // namespace hairline
