#pragma once

#include "survey/survey.h"

namespace hairline {

struct Statement {
  std::string text;
  bool warning = false;
};

/// What a reader must know before any table: what was found, and how much "nothing found" is worth. The terminal and
/// the report open with the same lines.
std::vector<Statement> summarise(const Survey& survey);

/// A line for each decision of the review that no longer matches.
std::vector<std::string> describe_lost_decisions(const Survey& survey);

}  // namespace hairline
