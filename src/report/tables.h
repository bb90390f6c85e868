#pragma once

#include <nlohmann/json_fwd.hpp>

#include "survey/survey.h"

namespace hairline {

/// The rows of cracks.csv and photos.csv, with null for what is unknown. survey.json and the report hold the same.
nlohmann::ordered_json crack_row(const Survey& survey, const SurveyCrack& crack);
nlohmann::ordered_json photo_row(const Survey& survey, const SurveyPhoto& photo);

/// Each face with its totals. Spacing is the median of its cracks that have one.
std::vector<nlohmann::ordered_json> face_rows(const Survey& survey);

/// The rows of elements.csv, in the survey's units. Each has a column for every state that any element has.
std::vector<nlohmann::ordered_json> element_rows(const Survey& survey);

std::string elements_csv(const Survey& survey);
std::string cracks_csv(const Survey& survey);
std::string photos_csv(const Survey& survey);

}  // namespace hairline
