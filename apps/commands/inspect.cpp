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
  for (const Statement& statement : summarise(survey)) std::cout << statement.text << '\n';
  std::cout << std::format("Report: {}\n", (options.output / "report.html").string());
  return code;
}

}  // namespace

void add_inspect(CommandLine& line) {
  const auto options = std::make_shared<InspectOptions>();
  Command command = line.add("inspect", "Find, measure and grade the cracks in photos, and write a report",
                             [=] { return run(*options); });
  command.photos(options->inputs).output(options->output, "The folder for the report and its tables");
  for (const ScaleKey& key : scale_keys()) {
    command.option("--" + key.name, key.placeholder, key.help,
                   [&key, options](const std::string& text) { key.read(options->scale, text); });
    if (key.repeatable) command.repeatable();
  }
  command.camera_table(options->camera_table)
      .option(
          "--standard", options->standard,
          "aashto-rc, aashto-psc, aci-224r/CLASS, eurocode-2/CLASS or a rule file (default: the worse of AASHTO's two)")
      .option("--site", options->site,
              "A YAML file that maps folders to elements, each with its own standard and scale")
      .option("--poses", options->poses,
              "A COLMAP or OpenSfM reconstruction of the photos, for surfaces that are not flat")
      .option("--quality", options->quality, "flag inspects every photo; paper drops some by the rule of Yang et al.")
      .one_of({"flag", "paper"})
      .option("--from-masks", options->source.masks, "Measure the masks in this folder instead of detecting")
      .model(options->source.model)
      .flag("--replace", options->replace, "Overwrite a survey of other photos in the output folder")
      .threads();
}

}  // namespace hairline
