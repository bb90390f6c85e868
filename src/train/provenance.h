#pragma once

#include <string>

#include "core/error.h"

namespace hairline {

struct Recipe;
struct BoxRecipe;

/// What a run's weights were made from. It holds no path, so the data may move.
struct Provenance {
  std::string recipe;  ///< As YAML, with every default filled in.
  std::string data;    ///< A fingerprint of the photos and labels, those for validation included.
  std::string start;   ///< One of the weights that it started from; empty for a run from scratch.
};

/// These read every file that the recipe names.
Provenance provenance_of(Recipe recipe);
Provenance provenance_of(BoxRecipe recipe);

/// Throws unless the run in `folder`, which was made from `then`, is the one that is asked for `now`.
void require_same_run(const fs::path& folder, const Provenance& then, const Provenance& now);

}  // namespace hairline
