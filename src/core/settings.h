#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/error.h"

namespace YAML {
class Node;
}

namespace hairline {

/// One value of a YAML file that people edit. Every complaint names the file, the line and the key.
class Setting {
 public:
  static Setting load(const fs::path& file);
  /// What `load` parses.
  static std::string bytes_of(const fs::path& file);
  /// `origin` stands for the file name in messages.
  static Setting parse(std::string_view text, const std::string& origin);

  /// Refuses any key of this map that is not listed.
  void allow_only(const std::vector<std::string>& allowed) const;
  [[nodiscard]] bool has(const std::string& key) const;
  /// The value of a key that must be there.
  [[nodiscard]] Setting operator[](const std::string& key) const;
  [[nodiscard]] const std::string& key() const { return key_; }

  [[nodiscard]] bool is_map() const;
  /// The values of a map, in the file's order.
  [[nodiscard]] std::vector<Setting> entries() const;
  /// The values of a list; anything else is a list of one.
  [[nodiscard]] std::vector<Setting> items() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number(double lowest, double highest) const;
  [[nodiscard]] int integer(int lowest, int highest) const;
  [[nodiscard]] bool flag() const;
  /// The position of the value among `choices`.
  [[nodiscard]] size_t choice(const std::vector<std::string>& choices) const;

  /// The value as read by `parser`, a function of its text, whose errors gain the file and line.
  template <class Parser>
  auto as(Parser parser) const {
    const std::string value = text();
    try {
      return parser(value);
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  Setting(const YAML::Node& node, std::string origin, std::string key, int line);

  std::shared_ptr<const YAML::Node> node_;
  std::string origin_;
  std::string key_;
  int line_;
};

}  // namespace hairline
