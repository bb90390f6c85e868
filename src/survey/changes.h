#pragma once

#include "survey/growth.h"

namespace hairline {

/// In the order that an owner wants to read them.
enum class ChangeKind : uint8_t { kNew, kWider, kLonger, kFirstSeen, kNotFound, kNotCovered, kUnchanged };

inline constexpr std::array kChangeNames = {"new",       "wider",       "longer",   "first-seen",
                                            "not-found", "not-covered", "unchanged"};

/// A crack of the new survey, or one of the old that the new does not have. It points into both surveys.
struct Change {
  ChangeKind kind = ChangeKind::kUnchanged;
  size_t id = 0;
  const FiledCrack* now = nullptr;
  std::vector<const FiledCrack*> before;  ///< The one that it shares most with comes first.
  double shared_share = 0;                ///< Of the new crack's length, along those.
  std::optional<Growth> length;           ///< What the old photos show to have been sound concrete.
  std::optional<Growth> width;
  std::string reason;
  Viewpoint view;  ///< Where to look: from the new survey, or from the old where there is no `now`.
  std::vector<Stretch> stretches;

  [[nodiscard]] const FiledCrack& crack() const { return now != nullptr ? *now : *before[0]; }
  /// What the old review said of all that it lay along, if its word still holds and is one.
  [[nodiscard]] Verdict old_verdict() const;
  /// Whether it lies along lines that the old review rejected, and has neither grown nor been accepted since.
  [[nodiscard]] bool stays_rejected() const;
  /// Whether the old review's word on it still holds.
  [[nodiscard]] bool is_as_reviewed() const { return kind == ChangeKind::kUnchanged && shared_share >= 2. / 3; }
};

struct Comparison {
  std::vector<Change> changes;
  size_t last_id = 0;
  size_t old_photos_aligned = 0;
  size_t new_photos_aligned = 0;
  std::optional<double> scale_ratio;  ///< Of the new survey's millimetres to the old's, on the face where it is worst.
};

/// Ids come from the old survey where a crack was in it, and otherwise follow its last.
Comparison compare_surveys(const Sheets& before, const Sheets& now, const Alignment& alignment,
                           const PatchSource& old_patches, const PatchSource& new_patches, const UnitSystem& units,
                           const Progress& progress);

/// A review for the new survey: the ids, and those old decisions that still hold, followed by its own decisions.
Review carry_review(const Comparison& comparison, const FiledSurvey& before, const FiledSurvey& now);

}  // namespace hairline
