#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/crack.h"

/// What an engineer decided in the report. A decision names photos by their content and cracks by their course, so it
/// stays with its concrete when photos are added or renamed and when the model changes.
namespace hairline {

/// Lines in one photo's pixels.
struct PhotoLines {
  std::string photo;
  std::string fingerprint;
  std::vector<Polyline> lines;
};

/// A crack's course, as the photos showed it when it was decided on.
using Course = std::vector<PhotoLines>;

enum class Action : uint8_t {
  kAccept,
  kReject,
  kRejectRegion,
  kDraw,
  kJoin,
  kSplit,
  kGauge,
  kState,
  kNote,
  kScale,
  kNumber,  ///< Gives a crack the id that it had in an earlier inspection.
};

inline constexpr std::array kActionNames = {"accept", "reject", "reject-region", "draw",  "join",  "split",
                                            "gauge",  "state",  "note",          "scale", "number"};

struct Decision {
  Action action = Action::kAccept;
  std::string key;   ///< Tells it from every other decision in a browser.
  std::string made;  ///< When, in ISO 8601.
  Course crack;
  Course other;        ///< The crack that it is joined to.
  bool drawn = false;  ///< Whether any of `crack` was drawn by hand.
  /// One line of clicked points: a region's corners, a drawn crack, a scale's ends, or the place of a split or a gauge.
  PhotoLines mark;
  double mm = 0;     ///< A gauge's reading or a scale's length.
  std::string text;  ///< A state or a note.
  size_t number = 0;

  std::vector<size_t> applied_to;  ///< The ids of the cracks that it was applied to.
  std::string failure;             ///< Why it no longer matches; empty where it does.

  [[nodiscard]] const Polyline& points() const { return mark.lines.at(0); }
};

struct Review {
  std::string reviewer;
  bool carried = false;    ///< Whether it comes from an earlier inspection, and nobody has looked at it since.
  size_t last_number = 0;  ///< The highest id that earlier inspections have used.
  std::vector<Decision> decisions;
};

enum class Verdict : uint8_t { kNone, kAccepted, kDrawn, kRejected };

inline constexpr std::array kVerdictNames = {"", "accepted", "drawn", "rejected"};

/// What a review says of one crack.
struct CrackReview {
  Verdict verdict = Verdict::kNone;
  bool partly_drawn = false;
  std::optional<double> gauge_mm;
  std::string state;
  std::vector<std::string> notes;  ///< The reviewer's own words.
};

}  // namespace hairline
