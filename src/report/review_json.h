#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/error.h"
#include "survey/review.h"

namespace hairline {

inline constexpr int kReviewFormatVersion = 1;

/// Reads a review.json. Errors name the file and the decision.
Review read_review(const fs::path& file);

/// The same from its content, which `origin` names in errors.
Review parse_review(const nlohmann::ordered_json& content, const fs::path& origin);

/// The content of a review.json. With `outcomes`, each decision also says what became of it.
nlohmann::ordered_json review_json(const Review& review, bool outcomes);

nlohmann::ordered_json course_json(const Course& course);

}  // namespace hairline
