#pragma once

#include <filesystem>
#include <format>
#include <stdexcept>
#include <string>
#include <utility>

/// Lets messages name a file with a plain `{}`.
template <>
struct std::formatter<std::filesystem::path> : std::formatter<std::string> {
  auto format(const std::filesystem::path& path, std::format_context& context) const {
    return std::formatter<std::string>::format(path.string(), context);
  }
};

namespace hairline {

namespace fs = std::filesystem;

/// A job cannot be done. The message is one line that names the file or value and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

/// An option has a value that makes no sense.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A photo cannot be decoded. Jobs over many photos record it and go on; the message does not repeat the file name.
class UnreadablePhoto : public Error {
 public:
  using Error::Error;
};

}  // namespace hairline
