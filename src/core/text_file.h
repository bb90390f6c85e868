#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"

namespace hairline {

/// The most that a kind of file may hold. docs/limits.md lists them.
struct FileLimit {
  size_t mebibytes;
  std::string_view kind;  ///< As in "a label file".
};

/// The bytes of a file. One that is over the `limit` is refused unread.
std::string read_file(const fs::path& file, FileLimit limit);

/// The same for a file that must be UTF-8.
std::string read_text(const fs::path& file, FileLimit limit);

/// How many bytes at the start of `text` are UTF-8. It stops at a zero byte too, which tells UTF-16 and binary files.
size_t utf8_length(std::string_view text);

inline constexpr std::string_view kNotUtf8 = "not UTF-8 text; save the file as UTF-8";

/// A message about a file, from `words` that may start with the file already, or with a line of it.
std::string about(const fs::path& file, std::string_view words);

/// The number of the line that holds the byte at `offset`.
size_t line_at(std::string_view text, size_t offset);

/// The lines of a text, whether they end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line that is not blank, trimmed.
  std::optional<std::string_view> next();
  /// Of the last line given, from 1.
  [[nodiscard]] size_t number() const { return number_; }

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

}  // namespace hairline
