#pragma once

#include "imaging/features.h"
#include "survey/survey.h"

/// Each photo's results are saved as they are made, under a name that covers all that they depend on. That gives both
/// resuming after a crash and quick runs with another scale or standard. A missing or damaged file reads as empty.
namespace hairline {

/// Raise this with any change to the code that alters a `PhotoResult`, its pictures, features or markers, or the
/// frames that are picked from a video.
inline constexpr int kAlgorithmVersion = 3;

/// Whether the file would load, for the price of reading it.
bool is_whole(const fs::path& file);

std::optional<PhotoResult> load_result(const fs::path& file);
void save_result(const fs::path& file, const PhotoResult& result);

std::optional<Features> load_features(const fs::path& file);
void save_features(const fs::path& file, const Features& features);

std::optional<std::vector<Polyline>> load_markers(const fs::path& file);
void save_markers(const fs::path& file, const std::vector<Polyline>& markers);

}  // namespace hairline
