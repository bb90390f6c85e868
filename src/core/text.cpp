#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <numeric>
#include <utility>

namespace hairline {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string_view trim(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  // The length of the space at one end, which may be the no-break one that comes with text pasted from a document.
  const auto space = [](char end, bool no_break) {
    return no_break ? 2 : static_cast<int>(end == ' ' || end == '\t' || end == '\r' || end == '\n');
  };
  while (const int size = text.empty() ? 0 : space(text.front(), text.starts_with("\u00A0"))) text.remove_prefix(size);
  while (const int size = text.empty() ? 0 : space(text.back(), text.ends_with("\u00A0"))) text.remove_suffix(size);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) text.append(i > 0 ? separator : "").append(words[i]);
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  if (error != std::errc() || end != std::to_address(text.end()) || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string count_of(size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped +=
        std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c) : std::format("&#{};", +c);
  }
  return escaped;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& choices) {
  const std::string word = lower_case(typed.substr(0, 100));
  const auto distance = [&](const std::string& choice) { return edit_distance(word, lower_case(choice)); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::min<size_t>(2, word.size() / 2)) {
    return std::format("did you mean '{}'?", *nearest);
  }
  return "choose from " + join(choices);
}

}  // namespace hairline
