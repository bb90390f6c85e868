#pragma once

#include <filesystem>
#include <format>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace hairline {

namespace fs = std::filesystem;

/// Lets messages name a file with a plain `{}`.
template <class T>
using Printable = std::conditional_t<std::is_same_v<T, fs::path>, std::string, const T&>;

/// A job cannot be done. The message is one line that names the file or value and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Printable<Args>...> format, const Args&... args)
      : std::runtime_error(std::format(format, static_cast<Printable<Args>>(args)...)) {}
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
