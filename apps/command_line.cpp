#include "command_line.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "core/parallel.h"
#include "core/text.h"

namespace hairline {
namespace {

/// Names the first word that no command or option takes, with what may have been meant.
void refuse_unknown_words(const CLI::App& app) {
  const std::vector<std::string> words = app.remaining(true);
  if (words.empty() || words[0] == "--") return;
  const CLI::App* innermost = &app;
  while (!innermost->get_subcommands().empty()) innermost = innermost->get_subcommands()[0];
  const CLI::App& command = *innermost;
  const bool option = words[0].starts_with('-');
  std::vector<std::string> known;
  for (const CLI::Option* candidate : command.get_options()) {
    if (option && !candidate->get_lnames().empty()) known.push_back("--" + candidate->get_lnames()[0]);
  }
  for (const CLI::App* candidate : command.get_subcommands({})) {
    if (!option) known.push_back(candidate->get_name());
  }
  if (known.empty()) throw UsageError("unexpected argument '{}'", words[0]);
  throw UsageError("unknown {} '{}'; {}", option ? "option" : "command", words[0],
                   suggest(words[0].substr(0, words[0].find('=')), known));
}

}  // namespace

template <class T>
Command& Command::option(const std::string& name, T& target, const std::string& help) {
  CLI::Option* added = app_.add_option(name, target, help);
  added->type_name(std::is_same_v<T, std::string> ? "NAME" : "PATH");
  if (!target.empty()) added->capture_default_str();
  return *this;
}

template Command& Command::option(const std::string&, std::string&, const std::string&);
template Command& Command::option(const std::string&, fs::path&, const std::string&);
template Command& Command::option(const std::string&, std::vector<fs::path>&, const std::string&);

Command& Command::option(const std::string& name, const std::string& placeholder, const std::string& help,
                         const std::function<void(const std::string&)>& read) {
  const auto read_all = [name, read](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) read(value);
    } catch (const Error& error) {
      throw UsageError("{}: {}", name, error.what());
    }
    return true;
  };
  app_.add_option(name, read_all, help)->type_name(placeholder);
  return *this;
}

Command& Command::integer(const std::string& name, int& target, int lowest, int highest, const std::string& help) {
  app_.add_option(name, target, help)->check(CLI::Range(lowest, highest).description(""))->capture_default_str();
  return *this;
}

Command& Command::number(const std::string& name, double& target, double lowest, double highest,
                         const std::string& help) {
  return option(name, std::format("NUMBER [{:g}]", target), help,
                [=, &target](const std::string& text) { target = parse_in_range(text, lowest, highest); });
}

Command& Command::length(const std::string& name, double& target_mm, const std::string& help) {
  return option(name, target_mm > 0 ? std::format("LENGTH [{:g}mm]", target_mm) : "LENGTH", help,
                [&target_mm](const std::string& text) { target_mm = parse_length_mm(text); });
}

Command& Command::grid(const std::string& name, cv::Size& target, int lowest, int highest, const std::string& help) {
  return option(name, target.empty() ? "WxH" : std::format("WxH [{}x{}]", target.width, target.height), help,
                [=, &target](const std::string& text) { target = parse_grid(text, lowest, highest); });
}

Command& Command::output(fs::path& target, const std::string& help) {
  const auto read = [&target](const std::string& text) {
    if (text.empty()) throw Error("the path is empty");
    target = text;
  };
  return option("-o,--output", "PATH", help, read).required();
}

Command& Command::overlap(double& target) {
  return options(OptionList().overlap(target, "How much neighbouring photos share"));
}

Command& Command::options(const OptionList& list) {
  for (const Option& declared : list.all()) {
    if (declared.placeholder.empty()) {
      app_.add_flag_callback("--" + declared.name, [read = declared.read] { read("true"); }, declared.help);
    } else {
      option("--" + declared.name, declared.placeholder, declared.help, declared.read);
    }
    if (declared.repeatable) repeatable();
  }
  return *this;
}

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
  return *this;
}

Command& Command::required() {
  app_.get_options().back()->required();
  return *this;
}

Command& Command::repeatable() {
  app_.get_options().back()->take_all();
  return *this;
}

Command& Command::one_of(const std::vector<std::string>& choices) {
  app_.get_options().back()->check(CLI::IsMember(choices));
  return *this;
}

Command& Command::threads(const std::function<void(int)>& also) {
  const auto count = std::make_shared<int>(0);
  const Option declared = OptionList().threads(*count).all()[0];
  return option("--" + declared.name, declared.placeholder, declared.help, [=](const std::string& text) {
    declared.read(text);
    limit_threads(*count);
    if (also) also(*count);
  });
}

CommandLine::CommandLine(const std::string& description) : app_(std::make_unique<CLI::App>(description, "hairline")) {
  app_->set_version_flag("--version", "hairline " HAIRLINE_VERSION);
  app_->require_subcommand(0, 1);
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& description, std::function<ExitCode()> run) {
  const size_t space = name.find(' ');
  CLI::App* group = space == std::string::npos ? app_.get() : app_->get_subcommand(name.substr(0, space));
  CLI::App* command = group->add_subcommand(name.substr(space + 1), description);
  if (run) command->callback([this, run = std::move(run)] { chosen_ = run; });
  return Command(*command);
}

ExitCode CommandLine::run(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& request) {
    app_->exit(request);
    return kDone;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(*app_);
    throw UsageError("{}; see --help", error.what());
  }
  if (chosen_) return chosen_();
  std::cerr << app_->help();
  return kWrongUsage;
}

}  // namespace hairline
