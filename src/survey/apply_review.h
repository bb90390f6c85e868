#pragma once

#include <map>

#include "survey/survey.h"

/// Applying `survey.review`. A decision that finds nothing to apply to gets a `failure`, and changes nothing.
namespace hairline {

/// Gives photos the lengths that were clicked in them. Comes before their scales are found.
void apply_clicked_scales(Survey& survey);

/// The photo that a decision's mark was made on. Where it is gone, the decision fails.
std::optional<size_t> marked_photo(const Survey& survey, Decision& decision);

/// Edits the listed cracks, and moves those rejected to `survey.rejected`. `drawn` holds each measured drawing, by its
/// decision's place in the list. Cracks keep their ids, and those that the review makes get the next ones.
void apply_review(Survey& survey, const std::map<size_t, Sighting>& drawn);

}  // namespace hairline
