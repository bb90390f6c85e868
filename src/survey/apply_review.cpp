#include "survey/apply_review.h"

#include <algorithm>

#include "survey/list_cracks.h"
#include "survey/review_cuts.h"
#include "survey/review_joins.h"

namespace hairline {
namespace {

void check_scale(Editing& edit, size_t index) {
  Decision& decision = edit.decisions[index];
  const auto photo = marked_photo(edit.survey, decision);
  if (!photo) return;
  const std::string source = edit.survey.photos[*photo].best_surface().scale_source;
  if (source.empty()) {
    decision.failure = "it gives no scale at this tilt without a known camera";
  } else if (source != "known-length") {
    decision.failure = std::format("the scale from {} is better, and was used", source);
  }
}

void judge(Editing& edit, size_t index) {
  Decision& decision = edit.decisions[index];
  if (decision.action == Action::kReject) return reject_crack(edit, index);
  if (decision.action == Action::kDraw) {  // To draw over a traced piece is to accept it.
    const Track track(edit.survey, edit.drawings.at(index));
    for (const size_t i : edit.near(track)) {
      if (!edit.pieces[i].rejected() && mostly_along(track, edit.pieces[i].crack)) edit.confirm(i, index);
    }
    return;
  }
  const std::vector<size_t> found = edit.match(decision.crack, decision);
  for (const size_t i : found) {
    CrackReview& review = edit.pieces[i].crack.review;
    if (decision.action == Action::kNote) {
      review.notes.push_back(decision.text);
      edit.pieces[i].decisions.insert(index);
      continue;
    }
    if (decision.action == Action::kState && !severity_of(decision.text, edit.standards_of(edit.pieces[i].crack))) {
      decision.failure = std::format("its standard has no state '{}'", decision.text);
      return;
    }
    if (edit.pieces[i].in_region) continue;
    if (decision.action == Action::kAccept && edit.pieces[i].rejected())
      review.verdict = review.partly_drawn ? Verdict::kDrawn : Verdict::kAccepted;
    if (decision.action == Action::kState) review.state = decision.text;
    edit.confirm(i, index);
  }
}

/// Where the crack is now in pieces, the reading goes to the one at its mark.
void gauge(Editing& edit, size_t index) {
  Decision& decision = edit.decisions[index];
  std::vector<size_t> found = edit.match(decision.crack, decision);
  std::erase_if(found, [&](size_t i) { return edit.pieces[i].in_region; });
  if (found.empty()) return;
  const size_t nearest = edit.nearest_piece(decision, edit.standing(found));
  const auto has_mark = [&](size_t i) { return !edit.pieces[i].rejected() && edit.at_mark(decision, i); };
  if (!edit.at_mark(decision, nearest) && std::ranges::any_of(edit.near(edit.track_of(decision.crack)), has_mark)) {
    decision.failure = kCrackUnseen;
    return;
  }
  edit.pieces[nearest].crack.review.gauge_mm = decision.mm;
  for (const size_t i : found) edit.confirm(i, index);
}

/// The ids that come from an earlier inspection, by piece.
std::map<size_t, size_t> carried_ids(Editing& edit) {
  std::map<size_t, size_t> ids;
  std::set<size_t> used;
  edit.each({Action::kNumber}, [&](Editing&, size_t index) {
    Decision& decision = edit.decisions[index];
    const Track track = edit.track_of(decision.crack);
    const auto shared = [&](size_t i) { return track.length_along(edit.pieces[i].crack); };
    std::vector<size_t> found = edit.near(track);
    std::erase_if(found, [&](size_t i) {
      return ids.contains(i) || (!mostly_along(track, edit.pieces[i].crack) && shared(i) < 2 * kLeastStretchPx);
    });
    if (found.empty() || !used.insert(decision.number).second) {
      decision.failure = kCrackGone;
    } else {
      ids[std::ranges::max(edit.standing(found), {}, shared)] = decision.number;
    }
  });
  return ids;
}

/// Numbers the pieces, and hands them back to the survey.
void finish(Editing& edit, size_t last_id) {
  const std::map<size_t, size_t> carried = carried_ids(edit);
  // Once ids come from an earlier inspection, this run's own could be mistaken for them.
  size_t last_carried = edit.survey.review->last_number;
  for (const Decision& decision : edit.decisions) last_carried = std::max(last_carried, decision.number);
  if (last_carried > 0) last_id = last_carried;
  for (size_t i = 0; i < edit.pieces.size(); ++i) {
    SurveyCrack& crack = edit.pieces[i].crack;
    if (carried.contains(i)) {
      crack.id = carried.at(i);
    } else if (crack.id == 0 || last_carried > 0) {
      crack.id = ++last_id;
    }
    for (const size_t decision : edit.pieces[i].decisions) edit.decisions[decision].applied_to.push_back(crack.id);
    if (crack.review.partly_drawn && crack.review.verdict < Verdict::kDrawn) crack.notes.emplace_back("partly drawn");
    (edit.pieces[i].rejected() ? edit.survey.rejected : edit.survey.cracks).push_back(std::move(crack));
  }
  for (auto* cracks : {&edit.survey.cracks, &edit.survey.rejected}) std::ranges::sort(*cracks, {}, &SurveyCrack::id);
  size_cracks(edit.survey);
}

}  // namespace

std::optional<size_t> marked_photo(const Survey& survey, Decision& decision) {
  const auto photo = survey.find_photo(decision.mark);
  if (!photo) decision.failure = kPhotoGone;
  return photo;
}

void apply_clicked_scales(Survey& survey) {
  if (!survey.review) return;
  for (Decision& decision : survey.review->decisions) {
    const auto photo = decision.action == Action::kScale ? marked_photo(survey, decision) : std::nullopt;
    if (!photo) continue;
    survey.photos[*photo].clicked_length = {.photo = decision.mark.photo,
                                            .from = decision.points()[0],
                                            .to = decision.points()[1],
                                            .length = {.mm = decision.mm, .error = 0.01}};
  }
}

void apply_review(Survey& survey, const std::map<size_t, Sighting>& drawn) {
  if (!survey.review) return;
  const size_t last_id = survey.cracks.size();
  Editing edit(survey, drawn);
  edit.each({Action::kScale}, check_scale);
  edit.each({Action::kRejectRegion}, reject_region);
  edit.each({Action::kSplit}, split_crack);
  edit.each({Action::kAccept, Action::kReject, Action::kDraw, Action::kState, Action::kNote}, judge);
  edit.each({Action::kGauge}, gauge);  // After every cut, or each part would inherit the reading.
  join_pieces(edit);
  finish(edit, last_id);
}

}  // namespace hairline
