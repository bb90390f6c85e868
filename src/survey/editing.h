#pragma once

#include <map>
#include <set>

#include "survey/cut.h"
#include "survey/track.h"

namespace hairline {

inline constexpr std::string_view kPhotoGone = "its photo is no longer among those inspected";
inline constexpr std::string_view kCrackGone = "no crack is found there now";
inline constexpr std::string_view kCrackUnseen = "much of the crack that is now there was not seen in the review";
inline constexpr double kLeastStretchPx = 40;  ///< Lines that run together for less than this only cross.

double length_px(const SurveyCrack& crack);

/// A decision is about a crack only where the reviewer saw most of that crack.
bool mostly_along(const Track& track, const SurveyCrack& crack);

/// A crack or a part of one. Joins come last, so that each decision meets the pieces that it was made on.
struct Piece {
  SurveyCrack crack;
  Extent extent = extent_of(crack);
  bool in_region = false;  ///< Rejected with a region, which no decision on a crack undoes.
  std::set<size_t> decisions;

  [[nodiscard]] bool rejected() const { return crack.review.verdict == Verdict::kRejected; }
};

/// A survey's cracks while its review is applied, and the ways from a decision to them. Pieces and decisions are known
/// by their places in the two lists.
struct Editing {
  /// Takes the cracks out of the survey, and adds those that were `drawn`.
  Editing(Survey& reviewed, const std::map<size_t, Sighting>& drawn);

  /// Calls `apply` with each decision of these kinds that has not failed, in the review's order.
  void each(std::initializer_list<Action> actions, const std::function<void(Editing&, size_t)>& apply);

  /// A decision on a crack that had only just been drawn names the clicked line, not the measured one.
  [[nodiscard]] Track track_of(const Course& course) const;
  [[nodiscard]] std::vector<size_t> near(const Track& track) const;
  /// The pieces that a course names. Where there is none, the decision fails.
  std::vector<size_t> match(const Course& course, Decision& decision) const;
  /// Those that are not rejected, unless all are.
  [[nodiscard]] std::vector<size_t> standing(const std::vector<size_t>& found) const;
  [[nodiscard]] size_t nearest_piece(const Decision& decision, const std::vector<size_t>& among) const;
  /// Where a piece runs through a decision's mark, if it does.
  [[nodiscard]] std::optional<SampleIndex> at_mark(const Decision& decision, size_t piece) const;
  [[nodiscard]] const std::vector<Standard>& standards_of(const SurveyCrack& crack) const;

  /// Enters a decision on a piece, which is accepted unless it has a verdict.
  void confirm(size_t piece, size_t decision);

  Survey& survey;
  std::vector<Decision>& decisions;
  std::vector<Piece> pieces;
  std::map<size_t, Course> drawings;  ///< As measured, by decision.
};

}  // namespace hairline
