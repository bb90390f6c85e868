#include <set>

#include "core/json.h"
#include "core/text.h"
#include "report/changes_report.h"
#include "report/cover.h"
#include "report/csv.h"

namespace hairline {
namespace {

void add_warnings(const Compared& compared, std::vector<Statement>& lines) {
  constexpr double kNotableDegrees = 10;
  const auto& [before, now, comparison, units] = compared;
  const auto warn = [&](std::string text) { lines.push_back({std::move(text), true}); };
  if (before.detector_fingerprint != now.detector_fingerprint) {
    warn(std::format("The models differ: {} then, and {} now. One may find cracks that the other misses.",
                     detector_version(before.detector, before.detector_fingerprint),
                     detector_version(now.detector, now.detector_fingerprint)));
  }
  if (before.program != now.program)
    warn(std::format("Hairline {} and {} may measure differently. Inspect both with one version.", before.program,
                     now.program));
  if (scale_sources(before) != scale_sources(now))
    warn(std::format("The scale sources differ: {} then, and {} now.", scale_sources(before), scale_sources(now)));
  if (const double ratio = comparison.scale_ratio.value_or(1); std::abs(ratio - 1) > 0.05) {
    warn(
        std::format("The same concrete measures {:.0f} % {} now, so one of the scales is off. Growth allows for that; "
                    "each survey's own sizes do not.",
                    100 * std::abs(ratio - 1), ratio > 1 ? "larger" : "smaller"));
  }
  const auto& [then_c, now_c] = std::tie(before.cover.temperature_c, now.cover.temperature_c);
  if (!then_c || !now_c) {
    lines.push_back({"Cracks open in the cold, and the temperature of both inspections is not known."});
  } else if (std::abs(*then_c - *now_c) >= kNotableDegrees) {
    warn(std::format("It was {} then, and {} now. Cracks open in the cold, which changes their widths.",
                     units.temperature(*then_c), units.temperature(*now_c)));
  }
  if (!now.cover.date.empty() && now.cover.date < before.cover.date)
    warn(std::format("The new survey, of {}, is dated before the old, of {}.", now.cover.date, before.cover.date));
}

}  // namespace

OldFigures old_figures(const Change& change) {
  OldFigures old;
  for (const FiledCrack* crack : change.before) {
    if (crack->rejected() && !change.before[0]->rejected()) continue;  // It was in no figure of that report.
    old.ids.push_back(std::to_string(crack->id));
    // Cracks that no face holds may be one crack, listed for each photo.
    const double so_far = old.length_mm.value_or(0);
    if (crack->metric) old.length_mm = crack->on_face ? so_far + crack->length : std::max(so_far, crack->length);
    // Numbered states rise with severity, and a narrower crack may have the worse. Named ones go by width alone.
    const auto [number, worst] = std::pair(parse_number(crack->state), parse_number(old.state));
    if (number || worst ? number > worst : crack->width_max_mm >= old.width_max_mm) old.state = crack->state;
    old.width_max_mm = std::max(old.width_max_mm, crack->width_max_mm);
  }
  return old;
}

std::string scale_sources(const FiledSurvey& survey) {
  std::set<std::string> sources;
  for (const FiledPhoto& photo : survey.photos) {
    if (photo.inspected && !photo.scale_source.empty()) sources.insert(photo.scale_source);
  }
  return sources.empty() ? "none" : join({sources.begin(), sources.end()});
}

std::vector<Statement> summarise(const Compared& compared) {
  const auto& [before, now, comparison, units] = compared;
  std::vector<std::string> counts;
  for (size_t kind = 0; kind < kChangeNames.size(); ++kind) {
    const auto count = std::ranges::count_if(comparison.changes, [&](const Change& change) {
      return change.kind == static_cast<ChangeKind>(kind) && !change.stays_rejected();
    });
    std::string name = kChangeNames.at(kind);
    std::ranges::replace(name, '-', ' ');
    if (count > 0 || kind <= static_cast<size_t>(ChangeKind::kLonger))
      counts.push_back(std::format("{} {}", count, name));
  }
  std::vector<Statement> lines = {{std::format("Cracks: {}.", join(counts))}};
  if (const auto count = std::ranges::count_if(comparison.changes, &Change::stays_rejected); count > 0)
    lines.push_back({std::format("Left out: {} that the old review rejected.", count_of(count, "line"))});
  const size_t olds = std::ranges::count_if(before.photos, &FiledPhoto::inspected);
  const size_t news = std::ranges::count_if(now.photos, &FiledPhoto::inspected);
  const bool all = comparison.old_photos_aligned == olds && comparison.new_photos_aligned == news;
  lines.push_back({comparison.new_photos_aligned == 0
                       ? "No concrete was recognised in both surveys, so nothing could be compared."
                       : std::format("Aligned: {} of {} and {} of {}.{}", comparison.old_photos_aligned,
                                     count_of(olds, "old photo"), comparison.new_photos_aligned,
                                     count_of(news, "new photo"), all ? "" : " Elsewhere, nothing could be compared."),
                   !all});
  add_warnings(compared, lines);
  return lines;
}

Json change_row(const Compared& compared, const Change& change) {
  const FiledCrack* now = change.now;
  const OldFigures old = old_figures(change);
  const FiledPhoto& photo = (now != nullptr ? compared.now : compared.before).photos[change.view.photo];
  const auto& other_photo = change.view.other_photo;
  const Json other =
      other_photo ? Json((now != nullptr ? compared.before : compared.now).photos[*other_photo].file.name) : Json();
  std::vector<std::string> notes;
  for (const FiledCrack* crack : change.before)
    notes.insert(notes.end(), crack->review.notes.begin(), crack->review.notes.end());
  const Verdict verdict =
      now != nullptr && now->review.verdict != Verdict::kNone ? now->review.verdict : change.old_verdict();
  for (size_t i = 0; now != nullptr && i < now->review.notes.size(); ++i) {
    const std::string& note = now->review.notes[i];
    std::erase_if(notes, [&](const std::string& earlier) { return note.ends_with(earlier); });
    notes.push_back(note);
  }
  Json row = {{"id", change.id},
              {"change", kChangeNames.at(static_cast<size_t>(change.kind))},
              {"element", text_or_null(photo.element)},
              {"old_id", text_or_null(join(old.ids, " "))},
              {"new_id", now != nullptr ? Json(now->id) : Json()},
              {"old_photo", now != nullptr ? other : Json(photo.file.name)},
              {"new_photo", now != nullptr ? Json(photo.file.name) : other}};
  const bool metric = now != nullptr && now->metric;
  const auto part = [&](const std::optional<Growth>& growth, double Growth::* field) {
    return metric && growth ? std::optional((*growth).*field) : std::nullopt;
  };
  const std::vector<std::tuple<std::string, bool, std::optional<double>>> sizes = {
      {"old_length", false, old.length_mm},
      {"new_length", false, metric ? std::optional(now->length) : std::nullopt},
      {"added_length", false, part(change.length, &Growth::amount)},
      {"added_length_uncertainty", false, part(change.length, &Growth::uncertainty)},
      {"old_width_max", true, old.width_max_mm},
      {"new_width_max", true, now != nullptr ? now->width_max_mm : std::nullopt},
      {"added_width", true, part(change.width, &Growth::amount)},
      {"added_width_uncertainty", true, part(change.width, &Growth::uncertainty)}};
  for (const auto& [name, is_width, mm] : sizes) row[name + "_mm"] = rounded(mm, is_width ? 3 : 1);
  row.update({{"old_state", text_or_null(old.state)},
              {"new_state", now != nullptr ? text_or_null(now->state) : Json()},
              {"reason", change.reason},
              {"review", text_or_null(kVerdictNames.at(static_cast<size_t>(verdict)))},
              {"note", text_or_null(join(notes, "; "))}});
  for (size_t i = 0; compared.units.is_us() && i < sizes.size(); ++i) {
    const auto& [name, is_width, mm] = sizes[i];
    const Unit& unit = is_width ? compared.units.width : compared.units.length;
    row[std::format("{}_{}", name, unit.name)] = mm ? Json(rounded(unit.of(*mm), unit.decimals + 1)) : Json();
  }
  return row;
}

std::string changes_csv(const Compared& compared) {
  const FiledCrack blank;
  std::string csv = csv_header(change_row(compared, {.now = &blank}));
  for (const Change& change : compared.comparison.changes) csv += csv_line(change_row(compared, change));
  return csv;
}

}  // namespace hairline
