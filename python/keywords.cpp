#include "keywords.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <format>

namespace nb = nanobind;

namespace hairline::python {
namespace {

Value to_value(nb::handle value) {
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (std::filesystem::path path; nb::try_cast(value, path)) return path;  // Any text, in the file system's encoding.
  return nb::cast<std::string>(nb::str(value));
}

std::string keyword(const OptionHelp& option) {
  std::string name = option.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string type_of(const OptionHelp& option) {
  if (option.value.empty()) return "bool";
  if (option.value.starts_with("INT")) return "int";
  if (option.value.starts_with("NUMBER") || option.value.starts_with("PERCENT")) return "float";
  return option.repeatable ? "str | list[str]" : "str | os.PathLike[str]";
}

}  // namespace

Options to_options(const nb::kwargs& keywords) {
  Options options;
  for (const auto [name, value] : keywords) {
    const bool several = nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value);
    const nb::tuple items = several ? nb::tuple(value) : nb::make_tuple(value);
    for (const nb::handle item : items) {
      if (!item.is_none()) options.emplace_back(nb::cast<std::string>(name), to_value(item));
    }
  }
  return options;
}

std::string keyword_parameters(std::string_view taker) {
  std::string text;
  for (const OptionHelp& option : describe_options(taker)) {
    text += std::format(", {}: {} | None = None", keyword(option), type_of(option));
  }
  return text;
}

std::string keyword_help(std::string_view taker) {
  std::string text = "\n\nOptions:";
  for (const OptionHelp& option : describe_options(taker)) {
    text +=
        std::format("\n    {} ({}): {}", keyword(option), option.value.empty() ? "flag" : option.value, option.help);
  }
  return text;
}

}  // namespace hairline::python
