#pragma once

#include <string>
#include <vector>

namespace hairline {

/// The widths that get one state.
struct Band {
  std::string state;
  double limit_mm;  ///< Infinite for the last band.
  bool includes_limit;
  double spaced_under_mm = 0;  ///< Cracks closer together than this get at least this state.
};

/// AASHTO's state that calls for a structural review. No width gives it; a reviewer may, under any standard.
inline const std::string kStructuralReviewState = "4";

/// A rule for grading by width and spacing, read from a file such as data/standards/aashto-rc.yaml.
struct Standard {
  std::string name;
  std::string title;
  std::string source;
  std::string version;      ///< The start of its file's fingerprint, which any edit changes.
  std::vector<Band> bands;  ///< From best to worst.

  [[nodiscard]] size_t band_of(double width_mm) const;
  [[nodiscard]] size_t band_of_spacing(double spacing_mm) const;
};

/// A built-in standard or a rule file, followed by `/class` where it has classes. An empty name gives both of AASHTO's.
std::vector<Standard> load_standards(const std::string& name);

/// The narrowest crack that changes a state under any of the `standards`.
double first_limit_mm(const std::vector<Standard>& standards);

}  // namespace hairline
