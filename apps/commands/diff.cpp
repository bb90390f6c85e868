#include <iostream>

#include "commands/commands.h"
#include "pipeline/diff_job.h"

namespace hairline {
namespace {

ExitCode run(const DiffOptions& options) {
  for (const Statement& statement : diff(options, terminal_progress()).statements) std::cout << statement.text << '\n';
  std::cout << std::format("Report: {}\n", (options.output / "report.html").string());
  return kDone;
}

}  // namespace

void add_diff(CommandLine& line) {
  const auto options = std::make_shared<DiffOptions>();
  line.add("diff", "Find what changed between two inspections", [=] { return run(*options); })
      .option("old", options->old_survey, "The folder that 'inspect' wrote for the earlier inspection")
      .required()
      .option("new", options->new_survey, "The folder for the later one")
      .required()
      .output(options->output, "The folder for the report and changes.csv")
      .options(options_of(*options))
      .threads();
}

}  // namespace hairline
