#include "survey/editing.h"

#include <algorithm>

#include "survey/list_cracks.h"

namespace hairline {
namespace {

SampleIndex nearest_to_mark(const Survey& survey, const Decision& decision, const SurveyCrack& crack) {
  const auto photo = survey.find_photo(decision.mark);
  const auto place = photo ? place_in(frame_of(crack), survey, *photo, decision.points()[0]) : std::nullopt;
  return place ? nearest_sample(crack, *place) : SampleIndex();
}

}  // namespace

double length_px(const SurveyCrack& crack) {
  double length = 0;
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line) length += sample.step_px;
  }
  return length;
}

bool mostly_along(const Track& track, const SurveyCrack& crack) {
  return 3 * track.length_along(crack) >= 2 * length_px(crack);
}

Editing::Editing(Survey& reviewed, const std::map<size_t, Sighting>& drawn)
    : survey(reviewed), decisions(survey.review->decisions) {
  for (SurveyCrack& crack : std::exchange(survey.cracks, {})) pieces.push_back({.crack = std::move(crack)});
  for (const auto& [index, sighting] : drawn) {
    Piece& piece = pieces.emplace_back(Piece{.crack = lay_sighting(survey, sighting), .decisions = {index}});
    piece.crack.review = {.verdict = Verdict::kDrawn, .partly_drawn = true};
    drawings[index] = course_of(survey, piece.crack);
  }
}

void Editing::each(std::initializer_list<Action> actions, const std::function<void(Editing&, size_t)>& apply) {
  for (size_t i = 0; i < decisions.size(); ++i) {
    if (decisions[i].failure.empty() && std::ranges::count(actions, decisions[i].action) > 0) apply(*this, i);
  }
}

Track Editing::track_of(const Course& course) const {
  for (const auto& [index, measured] : drawings) {
    const PhotoLines& clicked = decisions[index].mark;
    if (course.size() == 1 && course[0].fingerprint == clicked.fingerprint && course[0].lines == clicked.lines)
      return {survey, measured};
  }
  return {survey, course};
}

std::vector<size_t> Editing::near(const Track& track) const {
  std::vector<size_t> found;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (!piece.crack.lines.empty() && track.may_meet(frame_of(piece.crack), piece.extent)) found.push_back(i);
  }
  return found;
}

std::vector<size_t> Editing::match(const Course& course, Decision& decision) const {
  const Track track = track_of(course);
  std::vector<size_t> found = near(track);
  const bool partly =
      std::ranges::any_of(found, [&](size_t i) { return track.length_along(pieces[i].crack) > kLeastStretchPx; });
  std::erase_if(found, [&](size_t i) { return !mostly_along(track, pieces[i].crack); });
  if (found.empty()) {
    decision.failure = !track.exists() ? kPhotoGone : partly ? kCrackUnseen : kCrackGone;
  }
  return found;
}

std::vector<size_t> Editing::standing(const std::vector<size_t>& found) const {
  std::vector<size_t> left = found;
  std::erase_if(left, [&](size_t i) { return pieces[i].rejected(); });
  return left.empty() ? found : left;
}

size_t Editing::nearest_piece(const Decision& decision, const std::vector<size_t>& among) const {
  return std::ranges::min(among, {},
                          [&](size_t i) { return nearest_to_mark(survey, decision, pieces[i].crack).distance; });
}

std::optional<SampleIndex> Editing::at_mark(const Decision& decision, size_t piece) const {
  const SurveyCrack& crack = pieces[piece].crack;
  const SampleIndex at = nearest_to_mark(survey, decision, crack);
  const Sample& sample = crack.lines[at.line][at.sample];
  // A click on a drawing may be as far from the measured line as the drawing was.
  const bool hit = at.distance < (crack.review.partly_drawn ? 10.F : 2.F) * reach_at(crack, sample) + sample.slack;
  return hit ? std::optional(at) : std::nullopt;
}

const std::vector<Standard>& Editing::standards_of(const SurveyCrack& crack) const {
  return survey.element_of(survey.photos[crack.lines.at(0).at(0).photo]).standards;
}

void Editing::confirm(size_t piece, size_t decision) {
  pieces[piece].decisions.insert(decision);
  Verdict& verdict = pieces[piece].crack.review.verdict;
  if (verdict == Verdict::kNone) verdict = Verdict::kAccepted;
}

}  // namespace hairline
