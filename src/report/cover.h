#pragma once

#include "survey/survey.h"

namespace hairline {

/// The cover's date, or else the day or days on which the photos were taken. Empty where neither is known.
std::string inspection_date(const Survey& survey);

/// The detector, with the start of its model's fingerprint.
std::string detector_version(const std::string& name, const std::string& fingerprint);

/// The cover's entries as the content of a `<dl>`. What is not known is a line to fill in by hand.
std::string cover_html(const Survey& survey);

}  // namespace hairline
