#include "report/html.h"

#include "core/text.h"
#include "report/cover.h"
#include "report/page_data.h"

namespace hairline {

namespace embedded {
std::string_view report_html();
std::string_view report_css();
std::string_view viewer_js();
std::string_view table_js();
std::string_view profile_js();
std::string_view format_js();
std::string_view decisions_js();
std::string_view detail_js();
std::string_view tools_js();
std::string_view review_js();
std::string_view report_js();
}  // namespace embedded

namespace {

constexpr std::string_view kReviewedMark = R"(<meta name="hairline-review" content="applied">)";

/// No `<` survives, so nothing in the data can end its script element.
std::string script_safe(const Json& value) {
  std::string safe;
  for (const char c : to_text(value)) safe.append(c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1));
  return safe;
}

}  // namespace

std::string fill_page(std::string_view page, const std::map<std::string, std::string>& values) {
  std::string filled;
  for (size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(values.at(std::string(page.substr(open + 2, close - open - 2))));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

std::string statements_html(const std::vector<Statement>& statements) {
  std::string html;
  for (const auto& [text, warning] : statements)
    html += std::format("<p{}>{}</p>\n", warning ? R"( class="warning")" : "", escape_markup(text));
  return html;
}

bool is_reviewed_report(const fs::path& file) {
  return fs::exists(file) && read_file(file).find(kReviewedMark) != std::string::npos;
}

std::string report_html(const Survey& survey, Assets& assets) {
  std::string program;
  for (const auto part :
       {embedded::viewer_js, embedded::table_js, embedded::profile_js, embedded::format_js, embedded::decisions_js,
        embedded::detail_js, embedded::tools_js, embedded::review_js, embedded::report_js})
    program += part();
  const std::string& structure = survey.site.cover.structure;
  const std::string draft = survey.draft_reason();
  return fill_page(embedded::report_html(),
                   {{"title", escape_markup(structure.empty() ? "Crack report" : "Crack report: " + structure)},
                    {"mark", std::string(survey.review ? kReviewedMark : "")},
                    {"style", std::string(embedded::report_css())},
                    {"draft", draft.empty() ? "" : "DRAFT: " + draft},
                    {"cover", cover_html(survey)},
                    {"statements", statements_html(summarise(survey))},
                    {"data", script_safe(page_data(survey, assets))},
                    {"program", program}});
}

}  // namespace hairline
