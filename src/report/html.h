#pragma once

#include "survey/survey.h"

namespace hairline {

/// Writes report.html to `folder` and its scripts to `folder/assets`, where the photos' pictures already are, and
/// removes the assets that it does not use.
void write_report(const Survey& survey, const fs::path& folder);

}  // namespace hairline
