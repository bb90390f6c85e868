// survey.json and review.json.

#include "core/json.h"
#include "fuzz.h"
#include "report/read_survey.h"
#include "report/review_json.h"

namespace hairline::fuzz {

namespace {

/// Cuts the long lists, which would draw most of the edits.
void shorten(Json& value) {
  if (value.is_array() && value.size() > 9) value.erase(value.begin() + 2, value.end());
  if (!value.is_structured()) return;
  for (Json& inner : value) shorten(inner);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all = files_in("tests/stored", ".json");
  for (std::string& text : all) {
    Json content = Json::parse(text);
    shorten(content);
    text = to_text(content);
  }
  return all;
}

void read(std::string_view input) {
  const fs::path file = saved("survey.json", input);
  if (input.find("\"photos\"") == std::string_view::npos) {
    to_text(review_json(read_review(file), true));
    return;
  }
  const FiledSurvey survey = read_survey(file.parent_path(), input.size() % 8 != 0);
  for (const FiledCrack& crack : survey.cracks) {
    for (const FiledLine& line : crack.lines) require(!survey.photos.at(line.photo).size.empty());
  }
}

}  // namespace hairline::fuzz
