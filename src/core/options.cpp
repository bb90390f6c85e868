#include "core/options.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "core/units.h"

namespace hairline {
namespace {

std::string checked(const std::string& value, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(value), lower_case);
  if (found == choices.end()) throw Error("unknown value '{}'; {}", value, suggest(value, choices));
  return *found;
}

}  // namespace

OptionList& OptionList::add(Option option) {
  options_.push_back(std::move(option));
  return *this;
}

OptionList& OptionList::flag(const std::string& name, bool& target, const std::string& help) {
  return add(
      {name, "", help, [&target](const std::string& value) { target = checked(value, {"true", "false"}) == "true"; }});
}

OptionList& OptionList::text(const std::string& name, std::string& target, const std::string& help) {
  return add({name, target.empty() ? "TEXT" : std::format("TEXT [{}]", target), help,
              [&target](const std::string& value) { target = value; }});
}

OptionList& OptionList::choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                               const std::string& help) {
  return add({name, std::format("{} [{}]", join(choices, "|"), target), help,
              [choices, &target](const std::string& value) { target = checked(value, choices); }});
}

OptionList& OptionList::path(const std::string& name, fs::path& target, const std::string& help) {
  return add({name, "PATH", help, [&target](const std::string& value) { target = value; }});
}

OptionList& OptionList::integer(const std::string& name, int& target, int lowest, int highest,
                                const std::string& help) {
  return add(
      {name, target < lowest ? "INT" : std::format("INT [{}]", target), help, [=, &target](const std::string& value) {
         const double number = parse_in_range(value, lowest, highest);
         if (number != std::round(number)) throw Error("{} is not a whole number", value);
         target = static_cast<int>(number);
       }});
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
