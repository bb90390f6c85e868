#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "core/text.h"
#include "media/photo.h"
#include "report/assets.h"
#include "report/changes_report.h"
#include "report/cover.h"
#include "report/html.h"
#include "survey/track.h"

namespace hairline {

namespace embedded {
std::string_view changes_html();
std::string_view report_css();
}  // namespace embedded

namespace {

const cv::Size kCrop(360, 240);

std::string words_for(ChangeKind kind) {
  std::string name = kind == ChangeKind::kNotFound ? "not found again" : kChangeNames.at(static_cast<size_t>(kind));
  std::ranges::replace(name, '-', ' ');
  return name;
}

std::string badge(ChangeKind kind) {
  return std::format(R"(<span class="state {}">{}</span>)", kChangeNames.at(static_cast<size_t>(kind)),
                     words_for(kind));
}

std::string crop(PictureReader& pictures, const FiledPhoto& photo, const cv::Matx23d& photo_from_crop, Assets& assets) {
  auto [picture, shown] = resample(std::bind_front(&PictureReader::patch, &pictures), photo, photo_from_crop, kCrop);
  picture.setTo(cv::Scalar(45, 39, 34), shown == 0);
  return std::format(R"(<img src="assets/{}" alt="" width="{}" height="{}">)",
                     assets.add(encode_image(picture, ".jpg", 88), ".jpg"), kCrop.width, kCrop.height);
}

std::string caption(std::string_view when, const Cover& cover, const Json& photo, const UnitSystem& units) {
  std::vector<std::string> parts = {cover.date.empty() ? std::string(when) : cover.date};
  if (cover.temperature_c) parts.push_back(units.temperature(*cover.temperature_c));
  if (photo.is_string()) parts.push_back(photo);
  return escape_markup(join(parts));
}

class Page {
 public:
  Page(const Compared& compared, PictureReader& old_pictures, PictureReader& new_pictures, Assets& assets)
      : compared_(compared), old_pictures_(old_pictures), new_pictures_(new_pictures), assets_(assets) {}

  /// Both surveys' pictures of one place, turned and scaled alike, with the crack's figures.
  [[nodiscard]] std::string card(const Change& change) const {
    const UnitSystem& units = compared_.units;
    const Json row = change_row(compared_, change);
    const bool from_new = change.now != nullptr;
    const Viewpoint& view = change.view;
    const FiledPhoto& photo = (from_new ? compared_.now : compared_.before).photos[view.photo];
    const double zoom = std::max(1., change.crack().width.value_or(0) / change.crack().lines[0].pixel_size / 30);
    const auto start = [&](double middle, int side, int limit) {
      return std::round(std::max(0., std::min(middle - zoom * side / 2, limit - zoom * side)));
    };
    const cv::Matx33d own_from_crop(zoom, 0, start(view.pixel.x, kCrop.width, photo.size.width), 0, zoom,
                                    start(view.pixel.y, kCrop.height, photo.size.height), 0, 0, 1);
    std::string own =
        crop(from_new ? new_pictures_ : old_pictures_, photo, own_from_crop.get_minor<2, 3>(0, 0), assets_);
    std::string other = R"(<div class="no-photo">No photo</div>)";
    if (view.other_photo) {
      other = crop(from_new ? old_pictures_ : new_pictures_,
                   (from_new ? compared_.before : compared_.now).photos[*view.other_photo],
                   view.other_from_own * own_from_crop, assets_);
    }
    const cv::Vec3d spot = own_from_crop.inv() * cv::Vec3d(view.pixel.x, view.pixel.y, 1);
    const std::string ring = std::format(R"(<i style="left: {:.1f}%; top: {:.1f}%"></i>)", 100 * spot[0] / kCrop.width,
                                         100 * spot[1] / kCrop.height);
    own += ring;
    if (view.other_photo) other += ring;

    std::vector<std::string> old_ids;
    old_ids.reserve(change.before.size());
    for (const FiledCrack* old : change.before) old_ids.push_back(std::to_string(old->id));
    std::string facts;
    const auto both = [&](std::string_view name, const std::string& column, const Unit* unit) {
      const auto figure = [&](const Json& value) {
        return value.is_null() ? "–" : unit != nullptr ? unit->text(value) : escape_markup(value.get<std::string>());
      };
      if (!row["old_" + column].is_null() || !row["new_" + column].is_null())
        facts += std::format("<dt>{}</dt><dd>{} → {}</dd>", name, figure(row["old_" + column]),
                             figure(row["new_" + column]));
    };
    both("Widest", "width_max_mm", &units.width);
    both("Length", "length_mm", &units.length);
    both("State", "state", nullptr);
    facts +=
        std::format("<dt>In the reports</dt><dd>{} → {}</dd>", row["old_id"].is_null() ? "–" : "crack " + join(old_ids),
                    from_new ? std::format("crack {}", change.now->id) : "–");
    for (const auto& [name, column] : {std::pair("Element", "element"), {"Review", "review"}, {"Note", "note"}}) {
      if (!row[column].is_null())
        facts += std::format("<dt>{}</dt><dd>{}</dd>", name, escape_markup(row[column].get<std::string>()));
    }
    std::string reason = change.reason;
    for (size_t at = reason.find("+-"); at != std::string::npos; at = reason.find("+-")) reason.replace(at, 2, "±");
    reason[0] = static_cast<char>(std::toupper(reason[0]));
    return std::format(
        "<article id=\"crack-{0}\"><div><h3>Crack {0} {1}</h3><p>{2}.</p><dl>{3}</dl></div>\n"
        "<figure><div>{4}</div><figcaption>{5}</figcaption></figure>\n<figure><div>{6}</div><figcaption>{7}</"
        "figcaption></figure></article>\n",
        change.id, badge(change.kind), escape_markup(reason), facts, from_new ? other : own,
        caption("Then", compared_.before.cover, row["old_photo"], units), from_new ? own : other,
        caption("Now", compared_.now.cover, row["new_photo"], units));
  }

 private:
  const Compared& compared_;
  PictureReader& old_pictures_;
  PictureReader& new_pictures_;
  Assets& assets_;
};

/// The new survey's flat faces, with each crack in the colour of its change.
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

std::string surveys_html(const Compared& compared) {
  const std::vector<std::pair<std::string, std::function<std::string(const FiledSurvey&)>>> rows = {
      {"Date", [](const FiledSurvey& s) { return s.cover.date; }},
      {"Temperature",
       [&](const FiledSurvey& s) {
         return s.cover.temperature_c ? compared.units.temperature(*s.cover.temperature_c) : "";
       }},
      {"Inspector", [](const FiledSurvey& s) { return s.cover.inspector; }},
      {"Cracks found by", [](const FiledSurvey& s) { return detector_version(s.detector, s.detector_fingerprint); }},
      {"Scale from", scale_sources},
      {"Report", [](const FiledSurvey& s) { return s.draft ? "draft" : "reviewed"; }}};
  std::string html;
  for (const auto& [name, value_of] : rows) {
    html += std::format("<tr><th>{}</th>", name);
    for (const std::string& value : {value_of(compared.before), value_of(compared.now)})
      html += std::format("<td>{}</td>", value.empty() ? "not given" : escape_markup(value));
    html += "</tr>\n";
  }
  return html;
}

}  // namespace

void write_changes_page(const Compared& compared, PictureReader& old_pictures, PictureReader& new_pictures,
                        const fs::path& folder) {
  const std::vector<Change>& changes = compared.comparison.changes;
  Assets assets(folder / "assets");
  const Page page(compared, old_pictures, new_pictures, assets);
  std::vector<size_t> order(changes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](size_t i) { return std::pair(changes[i].now == nullptr, changes[i].view.photo); });
  std::vector<std::string> cards(changes.size());
  parallel_for(order.size(), [&](size_t i) {
    cards[order[i]] = changes[order[i]].stays_rejected() ? "" : page.card(changes[order[i]]);
  });

  std::map<std::string, std::string> values = {{"growth", ""}, {"open", ""}, {"unchanged", ""}};
  for (size_t i = 0; i < changes.size(); ++i) {
    const ChangeKind kind = changes[i].kind;
    values[kind <= ChangeKind::kLonger ? "growth" : kind == ChangeKind::kUnchanged ? "unchanged" : "open"] += cards[i];
  }
  const std::string& structure =
      (compared.now.cover.structure.empty() ? compared.before : compared.now).cover.structure;
  values.insert(
      {{"title", escape_markup(structure.empty() ? "Changes in cracking" : "Changes in cracking: " + structure)},
       {"style", std::string(embedded::report_css())},
       {"draft", compared.now.draft ? "DRAFT: the new survey has not been reviewed" : ""},
       {"surveys", surveys_html(compared)},
       {"statements", statements_html(summarise(compared))},
       {"maps", maps_html(compared)},
       {"version", HAIRLINE_VERSION}});
  write_file(folder / "report.html", fill_page(embedded::changes_html(), values));
  assets.remove_the_rest();
}

}  // namespace hairline
