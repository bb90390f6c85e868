#pragma once

#include <map>

#include "report/summary.h"

namespace hairline {

/// Writes report.html to `folder` and its scripts to `folder/assets`, where the photos' pictures already are, and
/// removes the assets that it does not use.
void write_report(const Survey& survey, const fs::path& folder);

/// Whether a report.html was written with a review.
bool is_reviewed_report(const fs::path& file);

/// Replaces each `{{name}}` of a page in one pass, so that braces in the user's text stay text.
std::string fill_page(std::string_view page, const std::map<std::string, std::string>& values);

/// A paragraph for each.
std::string statements_html(const std::vector<Statement>& statements);

}  // namespace hairline
