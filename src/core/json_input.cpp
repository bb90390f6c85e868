#include "core/json_input.h"

#include <array>

#include "core/text.h"

namespace hairline {

void check_json_limits(std::string_view text, size_t most_keys) {
  constexpr size_t kMaxDepth = 64;
  std::array<size_t, kMaxDepth + 1> keys{};
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (c == '\\') ++i;
    if (quoted) continue;
    if (c == '[' || c == '{') {
      if (depth == kMaxDepth)
        throw Error("line {}: nested deeper than the limit of {} levels", line_at(text, i), depth);
      keys[++depth] = 0;
    } else if (c == ']' || c == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if (c == ':' && depth > 0 && ++keys[depth] > most_keys) {
      throw Error("line {}: over the limit of {} keys in one object", line_at(text, i), most_keys);
    }
  }
}

std::string_view reason_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2, 200);
}

void refuse_json(std::string_view text, const Json::exception& error) {
  const auto* const parsing = dynamic_cast<const Json::parse_error*>(&error);
  if (parsing == nullptr) throw Error("not valid JSON: {}", reason_of(error));
  const size_t at = std::min(parsing->byte - 1, text.size());
  if (const size_t sound = utf8_length(text); sound <= at && sound < text.size())
    throw Error("line {}: {}", line_at(text, sound), kNotUtf8);
  std::string_view reason = reason_of(error);
  reason.remove_prefix(std::min(reason.size(), reason.find(" - ") + 3));
  if (reason.starts_with("invalid literal")) reason = "it has no place for comments, NaN or words without quotes";
  if (at == text.size()) reason = trim(text).empty() ? "it is empty" : "it is cut short";
  if (text.substr(at).starts_with("“") || text.substr(at).starts_with("”")) reason = "type straight quotes, not curly";
  throw Error("line {}: not valid JSON: {}", line_at(text, at), reason.substr(0, reason.find("; last read")));
}

Json parse_json(std::string_view text) {
  check_json_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    refuse_json(text, error);
  }
}

}  // namespace hairline
