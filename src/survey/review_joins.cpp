#include "survey/review_joins.h"

#include <algorithm>

#include "core/groups.h"

namespace hairline {
namespace {

void absorb(SurveyCrack& whole, const SurveyCrack& part, const std::vector<Standard>& standards) {
  whole.lines.insert(whole.lines.end(), part.lines.begin(), part.lines.end());
  whole.sightings.insert(whole.sightings.end(), part.sightings.begin(), part.sightings.end());
  if (whole.id == 0 || (part.id != 0 && part.id < whole.id)) whole.id = part.id;
  CrackReview& review = whole.review;
  review.verdict = std::min(review.verdict, part.review.verdict);
  review.partly_drawn |= part.review.partly_drawn;
  review.gauge_mm = std::max(review.gauge_mm, part.review.gauge_mm);
  if (severity_of(part.review.state, standards) > severity_of(review.state, standards))
    review.state = part.review.state;
  for (const std::string& note : part.review.notes) {
    if (std::ranges::count(review.notes, note) == 0) review.notes.push_back(note);
  }
}

bool can_join(const Editing& edit, size_t a, size_t b) {
  const SurveyCrack& first = edit.pieces[a].crack;
  const SurveyCrack& second = edit.pieces[b].crack;
  return a != b && !edit.pieces[a].rejected() && !edit.pieces[b].rejected() && frame_of(first) == frame_of(second) &&
         first.scale_source == second.scale_source;
}

/// Where either crack has since been split, the two pieces that come nearest each other are joined.
void join(Editing& edit, size_t index, Groups& groups) {
  Decision& decision = edit.decisions[index];
  const std::vector<size_t> firsts = edit.standing(edit.match(decision.crack, decision));
  const std::vector<size_t> seconds = edit.standing(edit.match(decision.other, decision));
  if (!decision.failure.empty()) return;
  if (firsts == seconds) return edit.confirm(firsts[0], index);
  std::optional<std::tuple<double, size_t, size_t>> best;
  for (const size_t a : firsts) {
    for (const size_t b : seconds) {
      for (size_t line = 0; can_join(edit, a, b) && line < edit.pieces[a].crack.lines.size(); ++line) {
        const SurveyCrack& crack = edit.pieces[a].crack;
        for (const Sample* end : {&crack.lines[line].front(), &crack.lines[line].back()}) {
          const std::tuple offer(nearest_sample(edit.pieces[b].crack, place_of(crack, *end)).distance, a, b);
          best = std::min(best.value_or(offer), offer);
        }
      }
    }
  }
  if (best) {
    const auto [distance, a, b] = *best;
    groups.join(a, b);
    for (const size_t piece : {a, b}) edit.confirm(piece, index);
  } else if (!edit.pieces[firsts[0]].rejected() && !edit.pieces[seconds[0]].rejected()) {
    decision.failure = "the two cracks are not on one face or in one photo";
  }
}

bool share_a_split(const Editing& edit, size_t a, size_t b) {
  return std::ranges::any_of(edit.pieces[a].decisions, [&](size_t decision) {
    return edit.decisions[decision].action == Action::kSplit && edit.pieces[b].decisions.contains(decision);
  });
}

/// A drawing is one crack with those that it touches, and what they already hold is not counted again.
void attach_drawing(Editing& edit, size_t index, Groups& groups) {
  SurveyCrack& drawing = edit.pieces[index].crack;
  for (size_t other = 0; other < edit.pieces.size() && !drawing.lines.empty(); ++other) {
    const SurveyCrack& crack = edit.pieces[other].crack;
    const bool is_earlier = !crack.review.partly_drawn || (other < index && !share_a_split(edit, index, other));
    if (!is_earlier || crack.lines.empty() || !can_join(edit, index, other) ||
        !edit.pieces[other].extent.meets(edit.pieces[index].extent))
      continue;
    const Track track(crack);
    if (track.length_along(drawing) == 0) continue;
    groups.join(other, index);
    const auto held = [&](const Sample& sample) { return track.runs_through(drawing, sample); };
    const Cut cut = cut_out(edit.survey, drawing, held, kLeastStretchPx / 2);
    drawing.lines.clear();
    drawing.sightings.clear();
    for (const SurveyCrack& part : cut.rest) absorb(drawing, part, edit.standards_of(part));
  }
}

/// The widest that the photos or a gauge show among some pieces, in their unit.
struct Widest {
  double photographed = 0;
  double graded = 0;
  double uncertainty = 0;

  void add(const SurveyCrack& crack) {
    const Dimensions size = crack.lines.empty() ? Dimensions() : dimensions_of(crack.lines);
    const double width = size.width ? *size.width_max : 0;
    photographed = std::max(photographed, width);
    const double mm = crack.review.gauge_mm.value_or(crack.metric() ? width : 0);
    if (mm > graded) std::tie(graded, uncertainty) = std::pair(mm, crack.review.gauge_mm ? 0 : size.uncertainty);
  }
};

/// A gauge reading or a state stands for the whole crack. One that was given to a part would hide a wider part that the
/// reviewer has not decided on, so it fails.
void fail_where_outgrown(Editing& edit, const std::vector<size_t>& members, Action action) {
  std::set<size_t> made;
  Widest decided;
  Widest others;
  double severity = 0;
  const SurveyCrack& any = edit.pieces[members[0]].crack;
  const std::vector<Standard>& standards = edit.standards_of(any);
  for (const size_t i : members) {
    std::set<size_t> own = edit.pieces[i].decisions;
    std::erase_if(own, [&](size_t decision) { return edit.decisions[decision].action != action; });
    (own.empty() ? others : decided).add(edit.pieces[i].crack);
    severity = std::max(severity, severity_of(edit.pieces[i].crack.review.state, standards).value_or(0));
    made.merge(own);
  }
  const bool wider = others.graded > decided.graded;
  const bool outgrown =
      action == Action::kGauge
          ? others.photographed > decided.photographed && (wider || (!any.metric() && decided.photographed > 0))
          : wider && grade({.width = others.graded, .uncertainty = others.uncertainty}, standards).severity > severity;
  if (!outgrown) return;
  for (const size_t decision : made)
    edit.decisions[decision].failure = "it was made on a part of the crack, and another part is wider";
  for (const size_t i : members) {
    CrackReview& review = edit.pieces[i].crack.review;
    action == Action::kGauge ? review.gauge_mm.reset() : review.state.clear();
  }
}

}  // namespace

void join_pieces(Editing& edit) {
  std::vector<Piece>& pieces = edit.pieces;
  Groups groups(pieces.size());
  edit.each({Action::kJoin}, [&](Editing&, size_t index) { join(edit, index, groups); });
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].crack.review.verdict == Verdict::kDrawn) attach_drawing(edit, i, groups);
  }
  std::vector<Piece> whole;
  for (auto [leader, members] : groups.all()) {
    std::ranges::stable_partition(members, [&](size_t i) { return !pieces[i].crack.lines.empty(); });
    if (members.size() > 1) {
      for (const Action action : {Action::kGauge, Action::kState}) fail_where_outgrown(edit, members, action);
    }
    Piece& piece = whole.emplace_back(std::move(pieces[members[0]]));
    for (size_t i = 1; i < members.size(); ++i) {
      absorb(piece.crack, pieces[members[i]].crack, edit.standards_of(piece.crack));
      piece.decisions.merge(pieces[members[i]].decisions);
    }
    piece.extent = extent_of(piece.crack);
  }
  pieces = std::move(whole);
}

}  // namespace hairline
