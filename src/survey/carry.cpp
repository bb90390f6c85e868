#include <algorithm>
#include <opencv2/core.hpp>
#include <set>

#include "core/files.h"
#include "survey/changes.h"
#include "survey/track.h"

namespace hairline {
namespace {

PhotoLines in_photo(const FiledPhoto& photo, const Polyline& pixels) {
  return {.photo = photo.file.name, .fingerprint = photo.fingerprint, .lines = {corners_of(pixels)}};
}

/// What the old review said of a crack, in words that keep their date.
std::vector<std::string> dated_notes(const Change& change, const Cover& then, bool state_carried) {
  const std::string when = then.date.empty() ? "Earlier" : then.date;
  std::vector<std::string> notes;
  for (const FiledCrack* old : change.before) {
    for (const std::string& note : old->review.notes) {
      const bool dated = note.starts_with('[') && note.find("] ") != std::string::npos;
      notes.push_back(dated ? note : std::format("[{}] {}", when, note));
    }
    if (old->review.gauge_mm) notes.push_back(std::format("[{}] gauge reading {:g} mm", when, *old->review.gauge_mm));
    if (!old->review.state.empty() && !state_carried)
      notes.push_back(std::format("[{}] state set to {}", when, old->review.state));
  }
  return notes;
}

/// A reviewed crack that the detector has now missed, but that the new photos still show: a drawing in each of them.
Course still_visible(const Change& change, const FiledSurvey& now) {
  double present = 0;
  std::vector<std::pair<size_t, Polyline>> lines;
  const Stretch* last = nullptr;
  for (const Stretch& stretch : change.stretches) {
    if (stretch.finding != Stretch::kPresent) continue;
    present += stretch.length;
    Polyline there;
    cv::transform(stretch.pixels, there, stretch.view.other_from_own);
    // A drawing carries on in its photo for as long as that has it.
    const bool carries_on = last != nullptr && last->pixels.back() == stretch.pixels.front();
    if (!carries_on || lines.back().first != *stretch.view.other_photo)
      lines.push_back({*stretch.view.other_photo, {}});
    lines.back().second.insert(lines.back().second.end(), there.begin(), there.end());
    last = &stretch;
  }
  Course course;
  for (const auto& [photo, pixels] : lines) {
    if (2 * present > change.crack().length && length(pixels) > 15)
      course.push_back(in_photo(now.photos[photo], pixels));
  }
  return course;
}

}  // namespace

Review carry_review(const Comparison& comparison, const FiledSurvey& before, const FiledSurvey& now) {
  Review review{.reviewer = now.review ? now.review->reviewer : "", .last_number = comparison.last_id};
  std::set<std::string> keys;
  for (const Change& change : comparison.changes) {
    Course course;
    const auto add = [&](Decision decision) {
      if (decision.action != Action::kDraw) decision.crack = course;
      decision.drawn = change.now == nullptr;
      const PhotoLines& first = decision.action == Action::kDraw ? decision.mark : course[0];
      decision.key =
          fingerprint(std::format("{} {} {} {} {} {}", kActionNames.at(static_cast<size_t>(decision.action)), change.id,
                                  decision.text, first.fingerprint, first.lines[0][0].x, first.lines[0][0].y))
              .substr(0, 16);
      review.carried |= decision.action != Action::kNumber && decision.action != Action::kNote;
      if (keys.insert(decision.key).second) review.decisions.push_back(std::move(decision));
    };
    if (change.now != nullptr) {
      for (const FiledLine& line : change.now->lines) course.push_back(in_photo(now.photos[line.photo], line.pixels));
    } else if (change.before[0]->review.verdict != Verdict::kNone) {
      course = still_visible(change, now);
      for (const PhotoLines& line : course) add({.action = Action::kDraw, .mark = line});
    }
    if (course.empty()) continue;
    add({.action = Action::kNumber, .number = change.id});
    if (change.before.empty()) continue;

    const CrackReview own = change.now != nullptr ? change.now->review : CrackReview();
    const bool undecided = own.verdict == Verdict::kNone;
    if (change.now != nullptr && undecided && change.old_verdict() != Verdict::kNone)
      add({.action = change.stays_rejected() ? Action::kReject : Action::kAccept});
    // Growth is no reason to drop a call for a structural review.
    const auto is_severe = [](const FiledCrack* old) {
      return !old->rejected() && old->review.state == kStructuralReviewState;
    };
    const bool same_width = change.is_as_reviewed() && change.width && change.before.size() == 1;
    const std::string state = std::ranges::any_of(change.before, is_severe) ? kStructuralReviewState
                              : same_width                                  ? change.before[0]->review.state
                                                                            : "";
    if (undecided && !state.empty()) add({.action = Action::kState, .text = state});
    for (const std::string& note :
         dated_notes(change, before.cover, !state.empty() && (undecided || own.state == state))) {
      if (std::ranges::count(own.notes, note) == 0) add({.action = Action::kNote, .text = note});
    }
  }
  for (size_t i = 0; now.review && i < now.review->decisions.size(); ++i) {
    const Decision& decision = now.review->decisions[i];
    if (decision.action != Action::kNumber && keys.insert(decision.key).second) review.decisions.push_back(decision);
  }
  review.carried |= now.review && now.review->carried;
  return review;
}

}  // namespace hairline
