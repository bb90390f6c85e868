#pragma once

#include "core/json.h"
#include "core/text_file.h"

namespace hairline {

/// `Json` searches an object's keys one by one, so an object of very many would take hours to read.
inline constexpr size_t kMaxJsonKeys = 10'000;

/// Refuses JSON that nests deep enough to exhaust the stack, or has an object of more than `most_keys`.
void check_json_limits(std::string_view text, size_t most_keys = kMaxJsonKeys);

/// Throws what the library's `error` in `text` means to a user, led by the line where that is known.
[[noreturn]] void refuse_json(std::string_view text, const Json::exception& error);

/// Errors start with the line, and do not name the file.
Json parse_json(std::string_view text);

/// The library's message without its number.
std::string_view reason_of(const Json::exception& error);

}  // namespace hairline
