#include <iostream>

#include "commands/commands.h"
#include "pipeline/inspect_job.h"
#include "report/summary.h"

namespace hairline {
namespace {

ExitCode run(const InspectOptions& options) {
  const Survey survey = inspect(options, terminal_progress());
  ExitCode code = kDone;
  for (const SurveyPhoto& photo : survey.photos) {
    if (photo.status != Status::kUnreadable) continue;
    complain(std::format("{}: {}", photo.file.path.string(), photo.reasons[0]));
    code = kSomeUnreadable;
  }
  if (options.shard.is_set()) {
    std::cout << options.shard.done_message("the report");
    return code;
  }
  for (const Statement& statement : summarise(survey)) std::cout << statement.text << '\n';
  for (const std::string& line : describe_lost_decisions(survey)) complain(line);
  if (!survey.kept_copy.empty())
    std::cout << std::format("The reviewed report that was here is kept in {}\n", survey.kept_copy.string());
  if (const std::string reason = survey.draft_reason(); !reason.empty())
    std::cout << std::format("DRAFT: {}.\n", reason);
  std::cout << std::format("Report: {}\n", (options.output / "report.html").string());
  return code;
}

}  // namespace

void add_inspect(CommandLine& line) {
  const auto options = std::make_shared<InspectOptions>();
  line.add("inspect", "Find, measure and grade the cracks in photos or video, and write a report",
           [=] { return run(*options); })
      .option("inputs", options->inputs, "Photos, videos, and folders of them")
      .required()
      .output(options->output, "The folder for the report and its tables")
      .options(options_of(*options))
      .option("--shard", "I/N", "Examine only every Nth photo, from the Ith; a run without it then makes the report",
              [options](const std::string& text) { options->shard = parse_shard(text); })
      .threads();
}

}  // namespace hairline
