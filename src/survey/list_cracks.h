#pragma once

#include "survey/survey.h"

namespace hairline {

/// Lists each physical crack once, with its size. Cracks that no face holds are listed for each photo, and flagged.
void list_cracks(Survey& survey);

}  // namespace hairline
