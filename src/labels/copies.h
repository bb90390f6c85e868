#pragma once

#include <array>
#include <string>

#include "core/progress.h"
#include "imaging/features.h"

namespace hairline {

/// What the copies of a photo have in common.
struct Likeness {
  static constexpr int kSide = 16;

  std::string original;  ///< For a file that Roboflow named, the name that it was uploaded under.
  /// The lowest frequencies of the picture's mottling, squeezed square, as a vector of length 1. Zero for a blank
  /// picture.
  std::array<float, size_t{kSide} * kSide> spectrum{};
  Features features;  ///< Empty unless asked for.
};

/// Without features it is about ten times as fast, but finds only copies of the whole picture: resized, flipped, turned
/// by right angles, recoloured or saved again. Features add crops, turns by any angle, and photos of the same concrete.
Likeness find_likeness(const cv::Mat3b& photo, const std::string& file_name, bool with_features);

/// Every photo's position, in groups of copies. The time grows about in proportion to the number of photos.
std::vector<std::vector<size_t>> group_copies(const std::vector<Likeness>& photos, const Progress& progress);

}  // namespace hairline
