#include "report/changes_map.h"

#include "core/text.h"
#include "survey/track.h"

namespace hairline {

std::string badge(ChangeKind kind) {
  const char* name = kChangeNames.at(static_cast<size_t>(kind));
  std::string words = kind == ChangeKind::kNotFound ? "not found again" : name;
  std::ranges::replace(words, '-', ' ');
  return std::format(R"(<span class="state {}">{}</span>)", name, words);
}

std::string maps_html(const Compared& compared) {
  constexpr double kWidth = 1000;
  const Sheets sheets(compared.now);
  std::map<size_t, std::vector<const Change*>> by_sheet;
  for (const Change& change : compared.comparison.changes) {
    if (change.now != nullptr && change.now->on_face && sheets.is_flat(change.now->photo) && !change.stays_rejected())
      by_sheet[sheets.sheet_of(change.now->photo)].push_back(&change);
  }
  std::string html;
  for (const auto& [sheet, changes] : by_sheet) {
    cv::Rect2d box;
    for (const size_t photo : sheets.photos_of(sheet)) box |= sheets.box_of(photo);
    const double zoom = std::min(kWidth / box.width, 0.5 * kWidth / box.height);
    const auto at = [&](size_t photo, cv::Point2f pixel) {
      return (cv::Point2d(sheets.place_of(photo, pixel).value_or(box.tl())) - box.tl()) * zoom;
    };
    const auto path = [&](size_t photo, const Polyline& pixels, std::string_view style) {
      std::string points;
      for (const cv::Point2f pixel : corners_of(pixels))
        points += std::format("{:.1f},{:.1f} ", at(photo, pixel).x, at(photo, pixel).y);
      return std::format(R"(<polyline class="{}" points="{}"/>)", style, points);
    };
    html += std::format(R"(<figure class="map"><svg viewBox="0 0 {} {:.0f}"><rect width="{:.0f}" height="100%"/>)",
                        kWidth, box.height * zoom, box.width * zoom);
    for (const Change* change : changes) {
      const bool longer = change->kind == ChangeKind::kLonger;
      html += std::format(R"(<a href="#crack-{}">)", change->id);
      for (const FiledLine& line : change->now->lines)
        html +=
            path(line.photo, line.pixels, longer ? "unchanged" : kChangeNames.at(static_cast<size_t>(change->kind)));
      for (const Stretch& stretch : change->stretches) {
        if (change->length && change->length->is_certain() && stretch.finding == Stretch::kAbsent)
          html += path(stretch.view.photo, stretch.pixels, "longer");
      }
      const cv::Point2d label = at(change->view.photo, change->view.pixel);
      if (change->kind != ChangeKind::kUnchanged || changes.size() <= 60)
        html += std::format(R"(<text x="{:.0f}" y="{:.0f}">{}</text>)", label.x + 8, label.y, change->id);
      html += "</a>";
    }
    const FiledPhoto& first = compared.now.photos[sheet];
    html += std::format("</svg><figcaption><b>Face {}{}</b>, as it is now. {} {} {} {} {}</figcaption></figure>\n",
                        escape_markup(first.face), first.element.empty() ? "" : ", " + escape_markup(first.element),
                        badge(ChangeKind::kNew), badge(ChangeKind::kWider), badge(ChangeKind::kLonger),
                        badge(ChangeKind::kFirstSeen), badge(ChangeKind::kUnchanged));
  }
  return html;
}

}  // namespace hairline
