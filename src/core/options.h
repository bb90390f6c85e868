#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

/// One option of a job, bound to the field that it sets.
struct Option {
  std::string name;         ///< As on the command line, without the leading dashes.
  std::string placeholder;  ///< The kind of value, with any default. Empty for a flag, which reads "true" or "false".
  std::string help;
  std::function<void(const std::string&)> read;
  bool repeatable = false;
};

/// The one declaration of a job's options, from which the command line, C++ and Python all take theirs. The value that
/// a `target` starts with is its default, and the target must outlive the list.
class OptionList {
 public:
  OptionList& add(Option option);
  OptionList& flag(const std::string& name, bool& target, const std::string& help);
  OptionList& text(const std::string& name, std::string& target, const std::string& help);
  OptionList& choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                     const std::string& help);
  OptionList& path(const std::string& name, fs::path& target, const std::string& help);
  /// A default below `lowest` stands for "not given".
  OptionList& integer(const std::string& name, int& target, int lowest, int highest, const std::string& help);
  OptionList& number(const std::string& name, double& target, double lowest, double highest, const std::string& help);
  /// A percentage, kept as a share.
  OptionList& overlap(double& target, const std::string& help);
  OptionList& threads(int& target);

  /// Reads `values` by name, where `_` may stand for `-`. Throws `UsageError`, which names the option.
  void set(const std::vector<std::pair<std::string, std::string>>& values) const;

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
};

}  // namespace hairline
