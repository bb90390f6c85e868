#include "survey/review_cuts.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "survey/apply_review.h"
#include "survey/coverage.h"

namespace hairline {
namespace {

/// Tests the samples of a crack against a region that was drawn on one photo.
SampleTest region_test(const Survey& survey, size_t photo, const Polyline& corners, const SurveyCrack& crack) {
  const auto inside = [&corners](cv::Point2f pixel) { return cv::pointPolygonTest(corners, pixel, false) >= 0; };
  const SurveyPhoto& view = survey.photos[photo];
  if (crack.face && view.placement) {
    return [inside, pixel_of = PixelFinder(*view.placement)](const Sample& sample) {
      const auto pixel = pixel_of({sample.place[0], sample.place[1]});
      return pixel && inside(*pixel);
    };
  }
  // A curved face cannot be carried into the photo, but what the photo shows of the crack can be laid on the face.
  PhotoLines shown{.photo = view.file.name, .fingerprint = view.fingerprint};
  for (const Sighting sighting : crack.sightings) {
    for (size_t i = 0; sighting.photo == photo && i < survey.shape_of(sighting).branches.size(); ++i) {
      for (const Station& station : survey.shape_of(sighting).branches[i]) {
        if (inside(station.point)) shown.lines.push_back({station.point});
      }
    }
  }
  return [inside, photo, &crack, track = Track(survey, {shown})](const Sample& sample) {
    return sample.photo == photo ? inside(sample.pixel) : track.runs_through(crack, sample);
  };
}

/// Puts `parts` in the place of a piece. The first keeps its id.
void replace(Editing& edit, size_t index, std::vector<SurveyCrack> parts, size_t decision) {
  std::set<size_t> decisions = edit.pieces[index].decisions;
  decisions.insert(decision);
  edit.pieces[index] = {.crack = std::move(parts[0]), .decisions = decisions};
  for (size_t i = 1; i < parts.size(); ++i) {
    parts[i].id = 0;
    edit.pieces.push_back({.crack = std::move(parts[i]), .decisions = decisions});
  }
}

/// Returns whether any of the piece was rejected.
bool reject_part(Editing& edit, size_t index, Cut cut, size_t decision) {
  if (!cut.removed) return false;
  cut.removed->review.verdict = Verdict::kRejected;
  const size_t removed_at = cut.rest.empty() ? index : edit.pieces.size() + cut.rest.size() - 1;
  cut.rest.push_back(std::move(*cut.removed));
  replace(edit, index, std::move(cut.rest), decision);
  edit.pieces[removed_at].in_region = edit.decisions[decision].action == Action::kRejectRegion;
  return true;
}

}  // namespace

void reject_region(Editing& edit, size_t index) {
  Decision& decision = edit.decisions[index];
  const auto photo = marked_photo(edit.survey, decision);
  if (!photo) return;
  PhotoLines outline = decision.mark;
  outline.lines[0].push_back(outline.lines[0][0]);
  const bool curved = edit.survey.photos[*photo].on_face && !edit.survey.photos[*photo].placement;
  std::vector<size_t> candidates = curved ? std::vector<size_t>() : edit.near(Track(edit.survey, {outline}));
  for (size_t i = 0; curved && i < edit.pieces.size(); ++i) {
    if (std::ranges::count(edit.pieces[i].crack.sightings, *photo, &Sighting::photo) > 0) candidates.push_back(i);
  }
  for (const size_t i : candidates) {
    const SurveyCrack& crack = edit.pieces[i].crack;
    if (crack.review.verdict != Verdict::kNone) continue;
    reject_part(edit, i, cut_out(edit.survey, crack, region_test(edit.survey, *photo, decision.points(), crack)),
                index);
  }
}

void split_crack(Editing& edit, size_t index) {
  Decision& decision = edit.decisions[index];
  if (!marked_photo(edit.survey, decision)) return;
  const Track track = edit.track_of(decision.crack);
  std::vector<size_t> found = edit.near(track);
  std::erase_if(found, [&](size_t i) {
    const SurveyCrack& crack = edit.pieces[i].crack;
    return edit.pieces[i].in_region || (track.length_along(crack) < kLeastStretchPx && !mostly_along(track, crack));
  });
  if (!found.empty()) {
    const size_t piece = edit.nearest_piece(decision, found);
    const auto at = edit.at_mark(decision, piece);
    if (auto parts = at ? split_at(edit.survey, edit.pieces[piece].crack, *at) : std::vector<SurveyCrack>();
        !parts.empty())
      return replace(edit, piece, std::move(parts), index);
  }
  decision.failure = "the crack does not run through that point now";
}

void reject_crack(Editing& edit, size_t index) {
  constexpr double kUnseenPx = 100;
  Decision& decision = edit.decisions[index];
  const Track track = edit.track_of(decision.crack);
  bool any = false;
  for (const size_t i : edit.near(track)) {
    const SurveyCrack& crack = edit.pieces[i].crack;
    if (crack.review.partly_drawn && !decision.drawn) continue;
    if (mostly_along(track, crack) && length_px(crack) - track.length_along(crack) < kUnseenPx) {
      edit.pieces[i].crack.review.verdict = Verdict::kRejected;
      edit.pieces[i].decisions.insert(index);
      any = true;
    } else if (!edit.pieces[i].rejected()) {
      const auto along = [&](const Sample& sample) { return track.runs_through(crack, sample); };
      any |= track.length_along(crack) > kLeastStretchPx &&
             reject_part(edit, i, cut_out(edit.survey, crack, along, kLeastStretchPx), index);
    }
  }
  if (!any) decision.failure = track.exists() ? kCrackGone : kPhotoGone;
}

}  // namespace hairline
