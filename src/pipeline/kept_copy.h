#pragma once

#include <string>

#include "core/error.h"

namespace hairline {

/// Where the report in `output` is a reviewed one and its survey.json is not `next_survey`, copies it whole into the
/// next numbered folder of `output`/kept, and returns that folder. Otherwise returns an empty path.
fs::path keep_reviewed_report(const fs::path& output, const std::string& next_survey);

}  // namespace hairline
