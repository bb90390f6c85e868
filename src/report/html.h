#pragma once

#include <map>

#include "report/assets.h"
#include "report/summary.h"

namespace hairline {

/// The text of report.html. Its scripts and maps go to `assets`, where the photos' pictures already are.
std::string report_html(const Survey& survey, Assets& assets);

/// Whether a report.html was written with a review.
bool is_reviewed_report(const fs::path& file);

/// Replaces each `{{name}}` of a page in one pass, so that braces in the user's text stay text.
std::string fill_page(std::string_view page, const std::map<std::string, std::string>& values);

/// A paragraph for each.
std::string statements_html(const std::vector<Statement>& statements);

}  // namespace hairline
