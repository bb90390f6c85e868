#pragma once

#include <nlohmann/json_fwd.hpp>

#include "survey/survey.h"

namespace hairline {

inline constexpr int kSurveyFormatVersion = 1;

/// survey.json: both tables, with each crack's centreline and widths, and the rules that graded them.
std::string survey_json(const Survey& survey);

/// The survey's elements with their standards.
nlohmann::ordered_json elements_json(const Survey& survey);

}  // namespace hairline
