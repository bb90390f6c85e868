#include "core/text_file.h"

#include <algorithm>
#include <locale>

#include "core/files.h"
#include "core/text.h"

namespace hairline {

std::string read_file(const fs::path& file, FileLimit limit) {
  if (std::error_code error; fs::file_size(file, error) > limit.mebibytes << 20U && !error) {
    const bool large = limit.mebibytes >= 1024;
    throw Error("{}: over the limit of {} {} for {}", file, limit.mebibytes / (large ? 1024 : 1), large ? "GiB" : "MiB",
                limit.kind);
  }
  return read_file(file);
}

std::string read_text(const fs::path& file, FileLimit limit) {
  std::string text = read_file(file, limit);
  if (const size_t sound = utf8_length(text); sound < text.size())
    throw Error("{}, line {}: {}", file, line_at(text, sound), kNotUtf8);
  return text;
}

size_t utf8_length(std::string_view text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* const first = reinterpret_cast<const char8_t*>(std::to_address(text.begin()));
  const size_t end = std::min(text.find('\0'), text.size());
  std::mbstate_t state{};
  size_t sound = 0;
  // In pieces, since the answer is an int.
  while (const int more = utf8.length(state, first + sound, first + end, 1U << 20U)) sound += more;
  return sound;
}

std::string about(const fs::path& file, std::string_view words) {
  if (words.starts_with(file.string() + ':')) return std::string(words);
  return std::format("{}{} {}", file.string(), words.starts_with("line ") ? ',' : ':', words);
}

size_t line_at(std::string_view text, size_t offset) {
  size_t line = 1;
  for (size_t i = 0; i < std::min(offset, text.size()); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) ++line;
  }
  return line;
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const size_t end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
    const std::string_view line = trim(rest_.substr(0, end));
    rest_.remove_prefix(std::min(rest_.size(), end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1)));
    ++number_;
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace hairline
