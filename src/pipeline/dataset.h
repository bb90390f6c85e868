#pragma once

#include <cstdint>

#include "core/progress.h"
#include "labels/copies.h"
#include "labels/find_labels.h"

namespace hairline {

struct DatasetInput {
  fs::path path;
  FindOptions find;
  std::vector<std::string> classes;  ///< The classes to keep, in this order. Empty for all.
};

/// How much of each photo is read: its size; its pixels, to know its copies; or its features too (labels/copies.h).
enum class PhotoDepth : uint8_t { kSize, kPixels, kFeatures };

/// A set whose marks are in the pixels of the upright photos and inside them, as writing needs.
struct Dataset : FoundLabels {
  std::vector<Likeness> likenesses;  ///< One for each photo, unless only sizes were read.
};

/// A photo that cannot be read, or does not fit its labels, is left out and becomes a problem. Where the photo is
/// missing but its labels give its size, they are kept.
Dataset load_dataset(const DatasetInput& input, PhotoDepth depth, const Progress& progress);

/// Whether the input is what `inspect` wrote, and no format of labels was asked for.
bool is_survey(const DatasetInput& input);

/// The photo from its own file or from inside its label file. Empty where it is missing.
cv::Mat3b read_labelled_photo(const LabelledPhoto& photo);

}  // namespace hairline
