#include "core/yaml_checks.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <sstream>

#include "core/text_file.h"

namespace hairline {
namespace {

constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxValues = 100'000;
constexpr size_t kMaxBytes = 4U << 20U;

/// The lines that have a comment such as `#5`, up to it.
std::map<int, std::string_view> numbered_lines(std::string_view text) {
  std::map<int, std::string_view> found;
  for (Lines lines(text); const auto line = lines.next();) {
    const size_t at = std::min(line->find(" #"), line->size());
    if (line->find_first_of("0123456789", at) == at + 2)
      found[static_cast<int>(lines.number()) - 1] = line->substr(0, at);
  }
  return found;
}

class Checker : public YAML::EventHandler {
 public:
  explicit Checker(std::string_view text) : numbered_(numbered_lines(text)) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, the library would go on giving empty documents for ever.
    if (std::exchange(document_, mark.pos) == mark.pos) refuse(mark, "not valid YAML: a comma or sign out of place");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(mark, anchors_[anchor] = {1, 0}); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) refuse(mark, "an alias stands inside its own anchor");
    add(mark, anchors_[anchor]);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    add(mark, anchors_[anchor] = {1, value.size()});
    if (utf8_length(value) < value.size()) refuse(mark, kNotUtf8);
    if (tag == "?") check_unquoted(mark, value);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Amount {
    size_t values = 0;
    size_t bytes = 0;
  };

  [[noreturn]] static void refuse(const YAML::Mark& mark, std::string_view problem) {
    throw YAML::Exception(mark, std::string(problem));
  }

  void check_unquoted(const YAML::Mark& mark, const std::string& value) const {
    const auto holds = [&](const char* piece) { return value.find(piece) != std::string::npos; };
    if (value.starts_with("\u00A0") || value.starts_with("-\u00A0") || holds(":\u00A0"))
      refuse(mark, "a no-break space stands where YAML needs a plain one");
    if ((value.starts_with("“") && !holds("”")) || (value.starts_with("‘") && !holds("’")))
      refuse(mark, "type straight quotes, not curly");
    if (const auto line = numbered_.find(mark.line); line != numbered_.end() && line->second.ends_with(value))
      refuse(mark, "'#' starts a comment; put quotes around text that holds one, or a space after it");
  }

  void add(const YAML::Mark& mark, Amount amount) {
    total_.values += amount.values;
    total_.bytes += amount.bytes;
    if (total_.values > kMaxValues) refuse(mark, std::format("over the limit of {} keys and values", kMaxValues));
    if (total_.bytes > kMaxBytes) refuse(mark, "its aliases stand for more than the limit of 4 MiB");
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == kMaxDepth) refuse(mark, std::format("nested deeper than the limit of {} levels", kMaxDepth));
    open_.emplace_back(anchor, total_);
    add(mark, {1, 0});
  }

  void close() {
    const auto& [anchor, before] = open_.back();
    anchors_[anchor] = {total_.values - before.values, total_.bytes - before.bytes};
    open_.pop_back();
  }

  std::map<int, std::string_view> numbered_;
  int document_ = -1;
  Amount total_;
  std::map<YAML::anchor_t, Amount> anchors_;
  std::vector<std::pair<YAML::anchor_t, Amount>> open_;  ///< Each with the total before it.
};

}  // namespace

void check_yaml(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (Checker checker(text); parser.HandleNextDocument(checker);) {
  }
}

}  // namespace hairline
