#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace hairline {

/// Empty text is a cell that is not known.
nlohmann::ordered_json text_or_null(const std::string& text);

/// The keys of a JSON object as a line of CSV.
std::string csv_header(const nlohmann::ordered_json& row);

/// Its values as a line of CSV. Null is an empty cell. Text that a spreadsheet would run as a formula gains an
/// apostrophe.
std::string csv_line(const nlohmann::ordered_json& row);

}  // namespace hairline
