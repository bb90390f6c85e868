#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/options.h"
#include "core/units.h"
#include "terminal.h"

namespace CLI {
class App;
}

namespace hairline {

/// One command's options. A thin front to CLI11, whose header takes ten seconds to compile.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  /// A name without dashes is positional. Help shows a `target` that starts out non-empty as the default.
  template <class T>
  Command& option(const std::string& name, T& target, const std::string& help);
  /// An option whose every use is handed to `read`. Errors thrown there gain the option's name.
  Command& option(const std::string& name, const std::string& placeholder, const std::string& help,
                  const std::function<void(const std::string&)>& read);
  Command& integer(const std::string& name, int& target, int lowest, int highest, const std::string& help);
  Command& number(const std::string& name, double& target, double lowest, double highest, const std::string& help);
  Command& length(const std::string& name, double& target_mm, const std::string& help);
  Command& grid(const std::string& name, cv::Size& target, int lowest, int highest, const std::string& help);
  /// A percentage, kept as a share.
  Command& overlap(double& target);
  Command& flag(const std::string& name, bool& target, const std::string& help);

  /// A job's own options, as the library declares them.
  Command& options(const OptionList& list);

  /// These apply to the option added last.
  Command& required();
  Command& repeatable();
  Command& one_of(const std::vector<std::string>& choices);

  Command& output(fs::path& target, const std::string& help);
  Command& photos(std::vector<fs::path>& target) {
    return option("inputs", target, "Photos, and folders of them").required();
  }
  Command& camera_table(fs::path& target) {
    return option("--camera-table", target, "More cameras, in the form of data/cameras.yaml");
  }
  Command& threads(const std::function<void(int)>& also = {});

 private:
  CLI::App& app_;
};

class CommandLine {
 public:
  explicit CommandLine(const std::string& description);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  /// With no `run` it is a group, such as "dataset", whose commands are then added as "dataset check".
  Command add(const std::string& name, const std::string& description, std::function<ExitCode()> run);
  /// Runs the command that the arguments name.
  ExitCode run(int argc, char** argv);

 private:
  std::unique_ptr<CLI::App> app_;
  std::function<ExitCode()> chosen_;
};

}  // namespace hairline
