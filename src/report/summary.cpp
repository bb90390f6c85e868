#include "report/summary.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"

namespace hairline {
namespace {

size_t count_photos(const Survey& survey, const std::function<bool(const SurveyPhoto&)>& test) {
  return std::ranges::count_if(survey.photos, test);
}

Statement findings(const Survey& survey) {
  const std::string photos = count_of(count_photos(survey, &SurveyPhoto::inspected), "inspected photo");
  if (survey.cracks.empty()) return {std::format("No crack was found in {}.", photos)};
  std::map<std::string, size_t> states;
  for (const SurveyCrack& crack : survey.cracks) {
    if (crack.grade) ++states[crack.grade->state];
  }
  std::vector<std::string> counts;
  counts.reserve(states.size());
  for (const auto& [state, count] : states) counts.push_back(std::format("{} in state {}", count, state));
  return {std::format("{} in {}{}{}.", count_of(survey.cracks.size(), "crack"), photos,
                      counts.empty()                  ? ""
                      : survey.draft_reason().empty() ? ": "
                                                      : ". Suggested: ",
                      join(counts))};
}

/// Lengths are totalled apart for the cracks that may be listed more than once.
void add_totals(const Survey& survey, std::vector<Statement>& lines) {
  for (const bool may_repeat : {false, true}) {
    size_t count = 0;
    double length_mm = 0;
    bool all_metric = true;
    for (const SurveyCrack& crack : survey.cracks) {
      if (crack.may_repeat != may_repeat) continue;
      ++count;
      length_mm += crack.size.length;
      all_metric = all_metric && crack.metric();
    }
    if (count == 0) continue;
    const std::string total =
        count_of(count, "crack") + (all_metric ? std::format(", {} in all", survey.units.extent.text(length_mm)) : "");
    lines.push_back(
        {may_repeat
             ? std::format("May repeat: {}, from photos that could not be placed on a flat face or off its plane. "
                           "Each is listed once for every photo that shows it.",
                           total)
             : std::format("Each listed once, however many photos show it: {}.", total),
         may_repeat});
  }
}

Statement visibility(const Survey& survey) {
  std::set<double> limits;
  for (const SurveyPhoto& photo : survey.photos) limits.insert(first_limit_mm(survey.element_of(photo).standards));
  const Unit& unit = survey.units.width;
  const std::string limit = limits.size() == 1
                                ? std::format("{}, the first limit of the standard,", unit.text(*limits.begin()))
                                : std::format("each element's first limit ({} to {})", unit.figure(*limits.begin()),
                                              unit.text(*limits.rbegin()));
  const size_t total =
      count_photos(survey, [](const SurveyPhoto& p) { return p.status != Status::kSkipped || p.dropped; });
  const size_t seen =
      count_photos(survey, [](const SurveyPhoto& p) { return p.status == Status::kOk && p.min_width_mm; });
  const bool all = seen == total && total > 0;
  return {std::format("Cracks as fine as {} could be seen in {} of {} ({} %).{}", limit, seen, count_of(total, "photo"),
                      100 * seen / std::max<size_t>(total, 1),
                      all ? "" : " Elsewhere, finding no crack does not show that there is none."),
          !all};
}

void add_structural_reviews(const Survey& survey, std::vector<Statement>& lines) {
  std::vector<std::string> names;
  for (const SurveyCrack& crack : survey.cracks) {
    if (!crack.grade || crack.grade->severity <= 1) continue;
    const std::string& element = survey.element_of(survey.photos[crack.photo()]).name;
    names.push_back(std::format("crack {}{}", crack.id, element.empty() ? "" : " on " + element));
  }
  if (!names.empty()) lines.push_back({std::format("State 4 calls for a structural review: {}.", join(names)), true});
}

/// Photos may all be good, and still show little of an element.
void add_not_inspected(const Survey& survey, std::vector<Statement>& lines) {
  constexpr double kNotableShare = 0.05;
  std::vector<std::string> parts;
  for (const Quantities& counted : survey.quantities) {
    if (!counted.total || *counted.not_inspected <= kNotableShare * *counted.total) continue;
    const std::string& name = survey.site.elements[counted.element].name;
    parts.push_back(std::format("{:.0f} % of {}", 100 * *counted.not_inspected / *counted.total,
                                name.empty() ? "what was photographed" : name));
  }
  if (!parts.empty()) lines.push_back({std::format("Not inspected: {}.", join(parts)), true});
}

void add_review(const Survey& survey, std::vector<Statement>& lines) {
  if (!survey.review) return;
  const auto with = [&](Verdict verdict) {
    return std::ranges::count(survey.cracks, verdict, [](const SurveyCrack& crack) { return crack.review.verdict; });
  };
  lines.push_back(
      {std::format("Review: {} accepted, {} drawn, {} rejected and left out, {} not reviewed.",
                   with(Verdict::kAccepted), with(Verdict::kDrawn), survey.rejected.size(), with(Verdict::kNone))});
  if (const size_t lost = describe_lost_decisions(survey).size(); lost > 0)
    lines.push_back({std::format("{} of the review could not be applied.", count_of(lost, "decision")), true});
}

}  // namespace

std::vector<std::string> describe_lost_decisions(const Survey& survey) {
  std::vector<std::string> lines;
  for (size_t i = 0; survey.review && i < survey.review->decisions.size(); ++i) {
    const Decision& decision = survey.review->decisions[i];
    if (decision.failure.empty() || decision.action == Action::kNumber) continue;
    const PhotoLines& where = decision.mark.lines.empty() ? decision.crack[0] : decision.mark;
    const cv::Point point = where.lines.empty() || where.lines[0].empty() ? cv::Point2f() : where.lines[0][0];
    lines.push_back(std::format("Decision {}, '{}' at {}, {} in {}: {}", i + 1,
                                kActionNames.at(static_cast<size_t>(decision.action)), point.x, point.y, where.photo,
                                decision.failure));
  }
  return lines;
}

std::vector<Statement> summarise(const Survey& survey) {
  std::vector<Statement> lines = {findings(survey)};
  add_structural_reviews(survey, lines);
  lines.push_back(visibility(survey));
  add_not_inspected(survey, lines);
  add_totals(survey, lines);
  add_review(survey, lines);
  const auto warn = [&](const std::function<bool(const SurveyPhoto&)>& test, std::string_view what) {
    if (const size_t count = count_photos(survey, test); count > 0)
      lines.push_back({std::format("{} {}", count_of(count, "photo"), what), true});
  };
  warn([](const SurveyPhoto& p) { return p.inspected() && !p.min_width_mm; },
       "had no scale, so sizes there are in pixels and have no state. For millimetres, run again with --gsd, "
       "--distance, "
       "--marker or --known-length. --distance needs a known camera or --camera; photos.csv says what was missing.");
  warn([](const SurveyPhoto& p) { return p.min_width_mm && !p.scale_notes.empty(); },
       "had a doubt about scale; photos.csv gives the reason.");
  warn([](const SurveyPhoto& p) { return p.inspected() && !quality_faults(p.result.quality).empty(); },
       "had poor focus or exposure.");
  warn([](const SurveyPhoto& p) { return p.status == Status::kUnreadable; }, "could not be read.");
  warn([](const SurveyPhoto& p) { return p.status == Status::kSkipped; },
       "had to be skipped; photos.csv gives the reason.");
  warn([&](const SurveyPhoto& p) { return p.element == 0 && survey.site.elements.size() > 1; },
       "lay in no element of the site file.");
  for (const std::string& note : survey.pose_notes) lines.push_back({note});
  lines.push_back({"Only cracks were assessed: not spalling, corrosion, leaks or any other defect."});
  return lines;
}

}  // namespace hairline
