#pragma once

#include "core/shard.h"
#include "runtime/device.h"
#include "survey/links.h"

namespace hairline {

/// Where a survey's cracks come from: the `masks` where that is not empty, and otherwise the `model`.
struct CrackSource {
  std::string model = "default";
  Device device;
  fs::path masks;
};

/// Does all that needs the photos' pixels, or finds it saved in `output`.
void examine_photos(Survey& survey, const CrackSource& source, const fs::path& output, const Progress& progress,
                    Shard shard = {});

/// Reads the features that `examine_photos` saved.
FeatureSource saved_features(const fs::path& output);

/// Removes the saved results that `survey` does not use.
void remove_unused_results(const Survey& survey, const fs::path& output);

}  // namespace hairline
