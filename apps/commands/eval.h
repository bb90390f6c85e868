#pragma once

#include "command_line.h"
#include "pipeline/eval_job.h"

namespace hairline {

/// Adds `eval`, whose --model is opened by `open`.
void add_eval(CommandLine& line, Model (*open)(const std::string&, Device));

/// Prints a set's scores on one line.
void print_scores(const fs::path& set, const SetScore& score, bool json = false);

}  // namespace hairline
