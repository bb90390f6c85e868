#include "survey/apply_review.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/groups.h"
#include "survey/coverage.h"
#include "survey/cut.h"
#include "survey/list_cracks.h"
#include "survey/track.h"

namespace hairline {
namespace {

constexpr std::string_view kPhotoGone = "its photo is no longer among those inspected";
constexpr double kLeastStretchPx = 40;  // Lines that run together for less than this only cross.

double length_px(const SurveyCrack& crack) {
  double length = 0;
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line) length += sample.step_px;
  }
  return length;
}

/// A decision is about a crack only where the reviewer saw most of that crack.
bool mostly_along(const Track& track, const SurveyCrack& crack) {
  return 3 * track.length_along(crack) >= 2 * length_px(crack);
}

/// A crack or a part of one. Joins come last, so that each decision meets the pieces that it was made on.
struct Piece {
  SurveyCrack crack;
  Extent extent = extent_of(crack);
  bool in_region = false;  ///< Rejected with a region, which no decision on a crack undoes.
  std::set<size_t> decisions;

  [[nodiscard]] bool rejected() const { return crack.review.verdict == Verdict::kRejected; }
};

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

class Editor {
 public:
  Editor(Survey& survey, const std::map<size_t, Sighting>& drawn)
      : survey_(survey), decisions_(survey.review->decisions), last_id_(survey.cracks.size()) {
    for (SurveyCrack& crack : std::exchange(survey.cracks, {})) pieces_.push_back({.crack = std::move(crack)});
    for (const auto& [index, sighting] : drawn) {
      Piece& piece = pieces_.emplace_back(Piece{.crack = lay_sighting(survey, sighting), .decisions = {index}});
      piece.crack.review = {.verdict = Verdict::kDrawn, .partly_drawn = true};
      drawings_[index] = course_of(survey, piece.crack);
    }
  }

  void run() {
    each({Action::kRejectRegion}, &Editor::reject_region);
    each({Action::kSplit}, &Editor::split);
    each({Action::kAccept, Action::kReject, Action::kDraw, Action::kGauge, Action::kState, Action::kNote},
         &Editor::judge);
    each({Action::kJoin}, &Editor::join);
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (pieces_[i].crack.review.verdict == Verdict::kDrawn) attach_drawing(i);
    }
    gather_joined();
    each({Action::kNumber}, &Editor::number);
    finish();
  }

 private:
  void each(std::initializer_list<Action> actions, void (Editor::*apply)(size_t)) {
    for (size_t i = 0; i < decisions_.size(); ++i) {
      if (decisions_[i].failure.empty() && std::ranges::count(actions, decisions_[i].action) > 0) (this->*apply)(i);
    }
  }

  /// A decision on a crack that had only just been drawn names the clicked line, not the measured one.
  [[nodiscard]] Track track_of(const Course& course) const {
    for (const auto& [index, measured] : drawings_) {
      const PhotoLines& clicked = decisions_[index].mark;
      if (course.size() == 1 && course[0].fingerprint == clicked.fingerprint && course[0].lines == clicked.lines)
        return {survey_, measured};
    }
    return {survey_, course};
  }

  [[nodiscard]] std::vector<size_t> near(const Track& track) const {
    std::vector<size_t> found;
    for (size_t i = 0; i < pieces_.size(); ++i) {
      const Piece& piece = pieces_[i];
      if (!piece.crack.lines.empty() && track.may_meet(frame_of(piece.crack), piece.extent)) found.push_back(i);
    }
    return found;
  }

  /// The pieces that a course names. Where there is none, the decision fails.
  std::vector<size_t> match(const Course& course, Decision& decision) const {
    const Track track = track_of(course);
    std::vector<size_t> found = near(track);
    const bool partly =
        std::ranges::any_of(found, [&](size_t i) { return track.length_along(pieces_[i].crack) > kLeastStretchPx; });
    std::erase_if(found, [&](size_t i) { return !mostly_along(track, pieces_[i].crack); });
    if (found.empty()) {
      decision.failure = !track.exists() ? kPhotoGone
                         : partly        ? "much of the crack that is now there was not seen in the review"
                                         : "no crack is found there now";
    }
    return found;
  }

  /// Puts `parts` in the place of a piece. The first keeps its id.
  void replace(size_t index, std::vector<SurveyCrack> parts, size_t decision) {
    std::set<size_t> decisions = pieces_[index].decisions;
    decisions.insert(decision);
    pieces_[index] = {.crack = std::move(parts[0]), .decisions = decisions};
    for (size_t i = 1; i < parts.size(); ++i) {
      parts[i].id = 0;
      pieces_.push_back({.crack = std::move(parts[i]), .decisions = decisions});
    }
  }

  /// Returns whether any of the piece was rejected.
  bool reject_part(size_t index, Cut cut, size_t decision) {
    if (!cut.removed) return false;
    cut.removed->review.verdict = Verdict::kRejected;
    const size_t removed_at = cut.rest.empty() ? index : pieces_.size() + cut.rest.size() - 1;
    cut.rest.push_back(std::move(*cut.removed));
    replace(index, std::move(cut.rest), decision);
    pieces_[removed_at].in_region = decisions_[decision].action == Action::kRejectRegion;
    return true;
  }

  void reject_region(size_t index) {
    Decision& decision = decisions_[index];
    const auto photo = marked_photo(survey_, decision);
    if (!photo) return;
    PhotoLines outline = decision.mark;
    outline.lines[0].push_back(outline.lines[0][0]);
    const bool curved = survey_.photos[*photo].on_face && !survey_.photos[*photo].placement;
    std::vector<size_t> candidates = curved ? std::vector<size_t>() : near(Track(survey_, {outline}));
    for (size_t i = 0; curved && i < pieces_.size(); ++i) {
      if (std::ranges::count(pieces_[i].crack.sightings, *photo, &Sighting::photo) > 0) candidates.push_back(i);
    }
    for (const size_t i : candidates) {
      const SurveyCrack& crack = pieces_[i].crack;
      if (crack.review.verdict != Verdict::kNone) continue;
      reject_part(i, cut_out(survey_, crack, region_test(survey_, *photo, decision.points(), crack)), index);
    }
  }

  [[nodiscard]] SampleIndex nearest_to_mark(const Decision& decision, const SurveyCrack& crack) const {
    const auto photo = survey_.find_photo(decision.mark);
    const auto place = photo ? place_in(frame_of(crack), survey_, *photo, decision.points()[0]) : std::nullopt;
    return place ? nearest_sample(crack, *place) : SampleIndex();
  }

  [[nodiscard]] size_t nearest_piece(const Decision& decision, const std::vector<size_t>& among) const {
    return std::ranges::min(among, {}, [&](size_t i) { return nearest_to_mark(decision, pieces_[i].crack).distance; });
  }

  void split(size_t index) {
    Decision& decision = decisions_[index];
    if (!marked_photo(survey_, decision)) return;
    const Track track = track_of(decision.crack);
    std::vector<size_t> found = near(track);
    std::erase_if(found, [&](size_t i) {
      const SurveyCrack& crack = pieces_[i].crack;
      return pieces_[i].in_region || (track.length_along(crack) < kLeastStretchPx && !mostly_along(track, crack));
    });
    if (!found.empty()) {
      const size_t piece = nearest_piece(decision, found);
      const SurveyCrack& crack = pieces_[piece].crack;
      const SampleIndex at = nearest_to_mark(decision, crack);
      const Sample& sample = crack.lines[at.line][at.sample];
      // A click on a drawing may be as far from the measured line as the drawing was.
      const bool hit = at.distance < (crack.review.partly_drawn ? 10.F : 2.F) * reach_at(crack, sample) + sample.slack;
      if (auto parts = hit ? split_at(survey_, crack, at) : std::vector<SurveyCrack>(); !parts.empty())
        return replace(piece, std::move(parts), index);
    }
    decision.failure = "the crack does not run through that point now";
  }

  /// Only what the reviewer saw is rejected. Where the line now runs further, the rest awaits a review.
  void reject(size_t index) {
    constexpr double kUnseenPx = 100;
    Decision& decision = decisions_[index];
    const Track track = track_of(decision.crack);
    bool any = false;
    for (const size_t i : near(track)) {
      const SurveyCrack& crack = pieces_[i].crack;
      if (crack.review.partly_drawn && !decision.drawn) continue;
      if (mostly_along(track, crack) && length_px(crack) - track.length_along(crack) < kUnseenPx) {
        pieces_[i].crack.review.verdict = Verdict::kRejected;
        pieces_[i].decisions.insert(index);
        any = true;
      } else if (!pieces_[i].rejected()) {
        const auto along = [&](const Sample& sample) { return track.runs_through(crack, sample); };
        any |= track.length_along(crack) > kLeastStretchPx &&
               reject_part(i, cut_out(survey_, crack, along, kLeastStretchPx), index);
      }
    }
    if (!any) decision.failure = track.exists() ? "no crack is found there now" : kPhotoGone;
  }

  void confirm(size_t piece, size_t decision) {
    pieces_[piece].decisions.insert(decision);
    Verdict& verdict = pieces_[piece].crack.review.verdict;
    if (verdict == Verdict::kNone) verdict = Verdict::kAccepted;
  }

  void judge(size_t index) {
    Decision& decision = decisions_[index];
    if (decision.action == Action::kReject) return reject(index);
    if (decision.action == Action::kDraw) {  // To draw over a traced piece is to accept it.
      const Track track(survey_, drawings_.at(index));
      for (const size_t i : near(track)) {
        if (!pieces_[i].rejected() && mostly_along(track, pieces_[i].crack)) confirm(i, index);
      }
      return;
    }
    const std::vector<size_t> found = match(decision.crack, decision);
    for (const size_t i : found) {
      CrackReview& review = pieces_[i].crack.review;
      if (decision.action == Action::kNote) {
        review.notes.push_back(decision.text);
        pieces_[i].decisions.insert(index);
        continue;
      }
      if (decision.action == Action::kState && !severity_of(decision.text, standards_of(pieces_[i].crack))) {
        decision.failure = std::format("its standard has no state '{}'", decision.text);
        return;
      }
      if (pieces_[i].in_region) continue;
      if (decision.action == Action::kAccept && pieces_[i].rejected())
        review.verdict = review.partly_drawn ? Verdict::kDrawn : Verdict::kAccepted;
      if (decision.action == Action::kState) review.state = decision.text;
      if (decision.action == Action::kGauge && i == nearest_piece(decision, standing(found)))
        review.gauge_mm = decision.mm;
      confirm(i, index);
    }
  }

  /// Those that are not rejected, unless all are.
  [[nodiscard]] std::vector<size_t> standing(const std::vector<size_t>& found) const {
    std::vector<size_t> left = found;
    std::erase_if(left, [&](size_t i) { return pieces_[i].rejected(); });
    return left.empty() ? found : left;
  }

  [[nodiscard]] bool can_join(size_t a, size_t b) const {
    const SurveyCrack& first = pieces_[a].crack;
    const SurveyCrack& second = pieces_[b].crack;
    return a != b && !pieces_[a].rejected() && !pieces_[b].rejected() && frame_of(first) == frame_of(second) &&
           first.scale_source == second.scale_source;
  }

  /// Where either crack has since been split, the two pieces that come nearest each other are joined.
  void join(size_t index) {
    Decision& decision = decisions_[index];
    const std::vector<size_t> firsts = standing(match(decision.crack, decision));
    const std::vector<size_t> seconds = standing(match(decision.other, decision));
    if (!decision.failure.empty() || firsts == seconds) return;
    std::optional<std::tuple<double, size_t, size_t>> best;
    for (const size_t a : firsts) {
      for (const size_t b : seconds) {
        for (size_t line = 0; can_join(a, b) && line < pieces_[a].crack.lines.size(); ++line) {
          const SurveyCrack& crack = pieces_[a].crack;
          for (const Sample* end : {&crack.lines[line].front(), &crack.lines[line].back()}) {
            const std::tuple offer(nearest_sample(pieces_[b].crack, place_of(crack, *end)).distance, a, b);
            best = std::min(best.value_or(offer), offer);
          }
        }
      }
    }
    if (best) {
      joins_.emplace_back(std::get<1>(*best), std::get<2>(*best));
      for (const size_t piece : {joins_.back().first, joins_.back().second}) confirm(piece, index);
    } else if (!pieces_[firsts[0]].rejected() && !pieces_[seconds[0]].rejected()) {
      decision.failure = "the two cracks are not on one face or in one photo";
    }
  }

  /// A drawing is one crack with those that it touches, and what they already hold is not counted again.
  void attach_drawing(size_t index) {
    SurveyCrack& drawing = pieces_[index].crack;
    for (size_t other = 0; other < pieces_.size() && !drawing.lines.empty(); ++other) {
      const SurveyCrack& crack = pieces_[other].crack;
      const bool is_earlier = !crack.review.partly_drawn || (other < index && !share_a_split(index, other));
      if (!is_earlier || crack.lines.empty() || !can_join(index, other) ||
          !pieces_[other].extent.meets(pieces_[index].extent))
        continue;
      const Track track(crack);
      if (track.length_along(drawing) == 0) continue;
      joins_.emplace_back(other, index);
      const auto held = [&](const Sample& sample) { return track.runs_through(drawing, sample); };
      const Cut cut = cut_out(survey_, drawing, held, kLeastStretchPx / 2);
      drawing.lines.clear();
      drawing.sightings.clear();
      for (const SurveyCrack& part : cut.rest) absorb(drawing, part, standards_of(part));
    }
  }

  [[nodiscard]] bool share_a_split(size_t a, size_t b) const {
    return std::ranges::any_of(pieces_[a].decisions, [&](size_t decision) {
      return decisions_[decision].action == Action::kSplit && pieces_[b].decisions.contains(decision);
    });
  }

  void gather_joined() {
    Groups groups(pieces_.size());
    for (const auto& [a, b] : joins_) groups.join(a, b);
    std::vector<Piece> whole;
    for (auto [leader, members] : groups.all()) {
      std::ranges::stable_partition(members, [&](size_t i) { return !pieces_[i].crack.lines.empty(); });
      Piece& piece = whole.emplace_back(std::move(pieces_[members[0]]));
      for (size_t i = 1; i < members.size(); ++i) {
        absorb(piece.crack, pieces_[members[i]].crack, standards_of(piece.crack));
        piece.decisions.merge(pieces_[members[i]].decisions);
      }
      piece.extent = extent_of(piece.crack);
    }
    pieces_ = std::move(whole);
  }

  void number(size_t index) {
    Decision& decision = decisions_[index];
    const Track track = track_of(decision.crack);
    std::vector<size_t> found = near(track);
    std::erase_if(found, [&](size_t i) {
      const SurveyCrack& crack = pieces_[i].crack;
      return numbers_.contains(i) || (!mostly_along(track, crack) && track.length_along(crack) < 2 * kLeastStretchPx);
    });
    if (found.empty() || !numbers_used_.insert(decision.number).second) {
      decision.failure = "no crack is found there now";
      return;
    }
    const auto shared = [&](size_t i) { return track.length_along(pieces_[i].crack); };
    numbers_[std::ranges::max(standing(found), {}, shared)] = decision.number;
  }

  void finish() {
    // Once ids come from an earlier inspection, this run's own could be mistaken for them.
    size_t last_carried = survey_.review->last_number;
    for (const Decision& decision : decisions_) last_carried = std::max(last_carried, decision.number);
    if (last_carried > 0) last_id_ = last_carried;
    for (size_t i = 0; i < pieces_.size(); ++i) {
      SurveyCrack& crack = pieces_[i].crack;
      if (numbers_.contains(i)) {
        crack.id = numbers_[i];
      } else if (crack.id == 0 || last_carried > 0) {
        crack.id = ++last_id_;
      }
      for (const size_t decision : pieces_[i].decisions) decisions_[decision].applied_to.push_back(crack.id);
      if (crack.review.partly_drawn && crack.review.verdict < Verdict::kDrawn) crack.notes.emplace_back("partly drawn");
      (pieces_[i].rejected() ? survey_.rejected : survey_.cracks).push_back(std::move(crack));
    }
    for (auto* cracks : {&survey_.cracks, &survey_.rejected}) std::ranges::sort(*cracks, {}, &SurveyCrack::id);
    size_cracks(survey_);
  }

  [[nodiscard]] const std::vector<Standard>& standards_of(const SurveyCrack& crack) const {
    return survey_.element_of(survey_.photos[crack.lines.at(0).at(0).photo]).standards;
  }

  Survey& survey_;
  std::vector<Decision>& decisions_;
  size_t last_id_;
  std::vector<Piece> pieces_;
  std::map<size_t, Course> drawings_;  ///< As measured, by decision.
  std::vector<std::pair<size_t, size_t>> joins_;
  std::map<size_t, size_t> numbers_;  ///< By piece.
  std::set<size_t> numbers_used_;
};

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
  for (Decision& decision : survey.review->decisions) {
    const auto photo = decision.action == Action::kScale ? marked_photo(survey, decision) : std::nullopt;
    const std::string source = photo ? survey.photos[*photo].best_surface().scale_source : "known-length";
    if (source.empty()) {
      decision.failure = "it gives no scale at this tilt without a known camera";
    } else if (source != "known-length") {
      decision.failure = std::format("the scale from {} is better, and was used", source);
    }
  }
  Editor(survey, drawn).run();
}

}  // namespace hairline
