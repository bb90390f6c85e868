#include <locale>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "core/text.h"
#include "media/photo.h"
#include "report/assets.h"
#include "report/changes_map.h"
#include "report/cover.h"
#include "report/html.h"

namespace hairline {

namespace embedded {
std::string_view changes_html();
std::string_view report_css();
}  // namespace embedded

namespace {

const cv::Size kCrop(360, 240);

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

    const OldFigures old = old_figures(change);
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
    facts += std::format("<dt>In the reports</dt><dd>{} → {}</dd>", old.ids.empty() ? "–" : "crack " + join(old.ids),
                         from_new ? std::format("crack {}", change.now->id) : "–");
    for (const auto& [name, column] : {std::pair("Element", "element"), {"Review", "review"}, {"Note", "note"}}) {
      if (!row[column].is_null())
        facts += std::format("<dt>{}</dt><dd>{}</dd>", name, escape_markup(row[column].get<std::string>()));
    }
    std::string reason = change.reason;
    for (size_t at = reason.find("+-"); at != std::string::npos; at = reason.find("+-")) reason.replace(at, 2, "±");
    reason[0] = std::toupper(reason[0], std::locale::classic());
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

std::string changes_page(const Compared& compared, PictureReader& old_pictures, PictureReader& new_pictures,
                         Assets& assets) {
  const std::vector<Change>& changes = compared.comparison.changes;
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
  return fill_page(embedded::changes_html(), values);
}

}  // namespace hairline
