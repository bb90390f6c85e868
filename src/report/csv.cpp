#include "report/csv.h"

#include "core/json.h"
#include "core/text.h"

namespace hairline {
namespace {

std::string cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text;
  // Where the list separator is a semicolon, a spreadsheet starts a new cell after one, whatever the quotes say.
  bool starts_cell = true;
  for (const char c : Json::parse(to_text(value)).get<std::string>()) {
    if (starts_cell && std::string_view("=+-@").find(c) != std::string_view::npos) text += '\'';
    starts_cell =
        std::string_view(";\t\r\n").find(c) != std::string_view::npos || (starts_cell && (c == ' ' || c == '"'));
    text.append(c == '"' ? 2 : 1, c);
  }
  return text.find_first_of(",;\"\t\r\n") == std::string::npos ? text : '"' + text + '"';
}

}  // namespace

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string csv_header(const Json& row) {
  std::vector<std::string> keys;
  for (const auto& item : row.items()) keys.push_back(cell(item.key()));
  return join(keys, ",") + "\n";
}

std::string csv_line(const Json& row) {
  std::vector<std::string> cells;
  for (const Json& value : row) cells.push_back(cell(value));
  return join(cells, ",") + "\n";
}

}  // namespace hairline
