#include "core/settings.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "core/text_file.h"
#include "core/values.h"
#include "core/yaml_checks.h"

namespace hairline {
namespace {

/// Without the curly quotes that a word processor puts for straight ones.
std::string unquoted(const YAML::Node& scalar) {
  std::string_view text = trim(scalar.Scalar());
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>("“", "”"), {"‘", "’"}}) {
    if (scalar.Tag() == "?" && text.starts_with(open) && text.ends_with(close) && text.rfind(open) == 0)
      text = text.substr(open.size(), text.size() - open.size() - close.size());
  }
  return std::string(text);
}

}  // namespace

Setting::Setting(const YAML::Node& node, std::string origin, std::string key, int line)
    : node_(std::make_shared<YAML::Node>(node)), origin_(std::move(origin)), key_(std::move(key)), line_(line) {}

Setting Setting::load(const fs::path& file) { return parse(bytes_of(file), file.string()); }

std::string Setting::bytes_of(const fs::path& file) { return read_file(file, {1, "a YAML file"}); }

Setting Setting::parse(std::string_view text, const std::string& origin) {
  // The library takes a line that ends in CR alone for part of the next.
  std::string lines(text);
  if (text.find('\n') == std::string_view::npos && text.find('\0') == std::string_view::npos)
    std::ranges::replace(lines, '\r', '\n');
  try {
    check_yaml(lines);
    std::vector<YAML::Node> documents = YAML::LoadAll(lines);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.empty()) throw Error("{} is empty", origin);
    if (documents.size() > 1) throw Error("{} holds several YAML documents; remove the '---' between them", origin);
    return {documents[0], origin, "", 0};
  } catch (const YAML::ParserException& error) {
    std::string cause = error.msg;
    if (text.find('\t') != std::string_view::npos) cause += "; indent with spaces, not tabs";
    if (text.find("\u00A0") != std::string_view::npos) cause += "; the file holds no-break spaces";
    if (text.find("“") != std::string_view::npos) cause += "; type straight quotes, not curly";
    if (cause.find("escape") != std::string::npos) cause += "; write a path with / or in single quotes";
    throw Error("{}, line {}: not valid YAML: {}", origin, error.mark.line + 1, cause);
  } catch (const YAML::Exception& error) {
    throw Error("{}, line {}: {}", origin, error.mark.line + 1, error.msg);
  }
}

void Setting::allow_only(const std::vector<std::string>& allowed) const {
  for (const Setting& entry : entries()) {
    if (std::ranges::count(allowed, lower_case(entry.key_)) == 0) {
      entry.fail("unknown key; " + suggest(entry.key_, allowed));
    }
  }
}

bool Setting::has(const std::string& key) const {
  return std::ranges::any_of(entries(), [&](const Setting& entry) { return lower_case(entry.key_) == key; });
}

Setting Setting::operator[](const std::string& key) const {
  for (const Setting& entry : entries()) {
    if (lower_case(entry.key_) == key) return entry;
  }
  fail(std::format("the key '{}' is missing", key));
}

bool Setting::is_map() const { return node_->IsMap(); }

std::vector<Setting> Setting::entries() const {
  if (!is_map()) fail("expected lines of the form 'key: value'");
  std::vector<Setting> result;
  std::set<std::string> seen;
  for (const auto& entry : *node_) {
    result.push_back({entry.second, origin_, unquoted(entry.first), entry.first.Mark().line});
    if (!seen.insert(lower_case(result.back().key_)).second) result.back().fail("this key is given twice");
  }
  return result;
}

std::vector<Setting> Setting::items() const {
  if (!node_->IsSequence()) return {*this};
  std::vector<Setting> result;
  for (const auto& item : *node_) result.push_back({item, origin_, key_, item.Mark().line});
  return result;
}

std::string Setting::text() const {
  if (!node_->IsScalar()) fail(node_->IsNull() ? "it has no value" : "expected a single value");
  return unquoted(*node_);
}

double Setting::number(double lowest, double highest) const {
  return as([&](const std::string& value) { return parse_in_range(value, lowest, highest); });
}

int Setting::integer(int lowest, int highest) const {
  return as([&](const std::string& value) { return parse_whole(value, lowest, highest); });
}

bool Setting::flag() const { return choice({"false", "true", "no", "yes"}) % 2 == 1; }

size_t Setting::choice(const std::vector<std::string>& choices) const {
  return as([&](const std::string& value) { return parse_choice(value, choices); });
}

void Setting::fail(std::string_view problem) const {
  throw Error("{}, line {}: {}{}{}", origin_, line_ + 1, key_, key_.empty() ? "" : ": ", problem);
}

}  // namespace hairline
