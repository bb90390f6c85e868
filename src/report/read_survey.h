#pragma once

#include "survey/filed.h"

namespace hairline {

/// Reads the survey.json of a folder that `inspect` wrote. Throws for a newer format.
FiledSurvey read_survey(const fs::path& folder, bool with_cracks = true);

}  // namespace hairline
