#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hairline {

std::string lower_case(std::string_view text);

/// Drops white space at both ends, and a leading byte-order mark.
std::string_view trim(std::string_view text);

/// The non-empty pieces of `text` between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// The finite number that is the whole of `text`, in any locale.
std::optional<double> parse_number(std::string_view text);

/// "1 photo", "2 photos".
std::string count_of(size_t count, std::string_view noun);

/// Makes `text` safe to stand in HTML or XML.
std::string escape_markup(std::string_view text);

/// "did you mean 'x'?" where one of the `choices` is near `typed`, otherwise the list of them.
std::string suggest(std::string_view typed, const std::vector<std::string>& choices);

}  // namespace hairline
