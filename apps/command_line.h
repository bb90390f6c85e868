#pragma once

#include <CLI/CLI.hpp>
#include <iostream>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace hairline {

inline CLI::Option* add_threads_option(CLI::App& command) {
  return command.add_option_function<int>("--threads", limit_threads, "Cores to use (default: all)")
      ->check(CLI::Range(1, 4096));
}

/// The first word that no command or option takes, with what may have been meant.
inline void refuse_unknown_words(const CLI::App& app) {
  const std::vector<std::string> words = app.remaining(true);
  if (words.empty() || words[0] == "--") return;
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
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

/// Parses the arguments, which runs the chosen command's callback.
inline void dispatch(CLI::App& app, int argc, char** argv) {
  try {
    app.require_subcommand(0, 1);
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) std::cout << app.help();
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(app);
    throw UsageError("{}; see --help", error.what());
  }
}

}  // namespace hairline
