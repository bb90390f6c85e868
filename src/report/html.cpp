#include "report/html.h"

#include <map>

#include "core/text.h"
#include "report/page_data.h"
#include "report/summary.h"

namespace hairline {

namespace embedded {
std::string_view report_html();
std::string_view report_css();
std::string_view viewer_js();
std::string_view table_js();
std::string_view profile_js();
std::string_view format_js();
std::string_view detail_js();
std::string_view report_js();
}  // namespace embedded

namespace {

/// Replaces each `{{name}}` in one pass, so that braces in the user's text stay text.
std::string fill(std::string_view page, const std::map<std::string, std::string>& values) {
  std::string filled;
  for (size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(values.at(std::string(page.substr(open + 2, close - open - 2))));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

/// No `<` survives, so nothing in the data can end its script element.
std::string script_safe(const Json& value) {
  std::string safe;
  for (const char c : to_text(value)) safe.append(c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1));
  return safe;
}

}  // namespace

void write_report(const Survey& survey, const fs::path& folder) {
  Assets assets(folder / "assets");
  std::string statements;
  for (const auto& [text, warning] : summarise(survey)) {
    statements += std::format("<p{}>{}</p>\n", warning ? R"( class="warning")" : "", escape_markup(text));
  }
  std::string program;
  for (const auto part : {embedded::viewer_js, embedded::table_js, embedded::profile_js, embedded::format_js,
                          embedded::detail_js, embedded::report_js})
    program += part();
  write_file(folder / "report.html",
             fill(embedded::report_html(),
                  {{"title", escape_markup(survey.site.structure.empty() ? "Crack report"
                                                                         : "Crack report: " + survey.site.structure)},
                   {"style", std::string(embedded::report_css())},
                   {"statements", statements},
                   {"version", HAIRLINE_VERSION},
                   {"detector", escape_markup(survey.detector)},
                   {"data", script_safe(page_data(survey, assets))},
                   {"program", program}}));

  assets.remove_the_rest();
}

}  // namespace hairline
