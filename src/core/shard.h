#pragma once

#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace hairline {

/// One of `count` equal shares of a list of work.
struct Shard {
  int number = 1;  ///< From 1 to `count`.
  int count = 0;   ///< 0 where the work is not shared out.

  [[nodiscard]] bool is_set() const { return count > 0; }
  [[nodiscard]] bool holds(size_t item) const { return count == 0 || item % count + 1 == static_cast<size_t>(number); }

  [[nodiscard]] std::string done_message(std::string_view result) const {
    return std::format("Shard {}/{} is done. Once all are, run the same command without --shard for {}.\n", number,
                       count, result);
  }
};

inline Shard parse_shard(std::string_view text) {
  const auto parts = split(text, "/");
  const auto whole = [&](size_t i) {
    const double value = parts.size() == 2 ? parse_number(trim(parts[i])).value_or(0) : 0;
    return value >= 1 && value <= 1e6 && value == static_cast<int>(value) ? static_cast<int>(value) : 0;
  };
  if (whole(0) == 0 || whole(0) > whole(1)) throw Error("'{}' is not I/N with I from 1 to N, such as 2/8", text);
  return {whole(0), whole(1)};
}

}  // namespace hairline
