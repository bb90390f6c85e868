#include "core/options.h"

#include <algorithm>
#include <set>

#include "core/values.h"

namespace hairline {

OptionList& OptionList::add(Option option) {
  options_.push_back(std::move(option));
  return *this;
}

OptionList& OptionList::flag(const std::string& name, bool& target, const std::string& help) {
  return add(
      {name, "", help, [&target](const std::string& value) { target = parse_choice(value, {"true", "false"}) == 0; }});
}

OptionList& OptionList::text(const std::string& name, std::string& target, const std::string& help) {
  return add({name, target.empty() ? "TEXT" : std::format("TEXT [{}]", target), help,
              [&target](const std::string& value) { target = value; }});
}

OptionList& OptionList::choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                               const std::string& help) {
  return add({name, std::format("{} [{}]", join(choices, "|"), target), help,
              [choices, &target](const std::string& value) { target = choices[parse_choice(value, choices)]; }});
}

OptionList& OptionList::path(const std::string& name, fs::path& target, const std::string& help) {
  return add({name, "PATH", help, [&target](const std::string& value) { target = value; }});
}

OptionList& OptionList::integer(const std::string& name, int& target, int lowest, int highest,
                                const std::string& help) {
  return add({name, target < lowest ? "INT" : std::format("INT [{}]", target), help,
              [=, &target](const std::string& value) { target = parse_whole(value, lowest, highest); }});
}

OptionList& OptionList::number(const std::string& name, double& target, double lowest, double highest,
                               const std::string& help) {
  return add({name, target < lowest ? "NUMBER" : std::format("NUMBER [{:g}]", target), help,
              [=, &target](const std::string& value) { target = parse_in_range(value, lowest, highest); }});
}

OptionList& OptionList::overlap(double& target, const std::string& help) {
  return add({"overlap", std::format("PERCENT [{:g}]", 100 * target), help, [&target](std::string_view value) {
                target = parse_in_range(value.substr(0, value.find('%')), 0, 95) / 100;
                if (target > 0 && target < 0.01) throw Error("give a percentage, such as 50");
              }});
}

OptionList& OptionList::threads(int& target) {
  return integer("threads", target, 1, 4096, "Cores to use (default: all)");
}

void OptionList::set(const std::vector<std::pair<std::string, std::string>>& values) const {
  std::set<std::string> seen;
  for (const auto& [typed, value] : values) {
    std::string name = typed;
    std::ranges::replace(name, '_', '-');
    const auto option = std::ranges::find(options_, name, &Option::name);
    if (option == options_.end()) {
      std::vector<std::string> names(options_.size());
      std::ranges::transform(options_, names.begin(), &Option::name);
      throw UsageError("unknown option '{}'; {}", typed, suggest(name, names));
    }
    if (!seen.insert(name).second && !option->repeatable) throw UsageError("{} is given twice", typed);
    try {
      option->read(value);
    } catch (const Error& error) {
      throw UsageError("{}: {}", typed, error.what());
    }
  }
}

}  // namespace hairline
