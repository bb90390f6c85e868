#pragma once

#include <vector>

#include "core/error.h"

namespace hairline {

struct LabelledPhoto {
  fs::path photo;
  fs::path label;  ///< Empty where the photo has no crack.
};

/// Pairs the photos of `folder/images` by name with the masks of `folder/masks` or the YOLO polygons of
/// `folder/labels`. A missing mask is an error; a missing polygon file means no crack, as it does in YOLO.
std::vector<LabelledPhoto> find_labelled_photos(const fs::path& folder);

/// Whether `folder` has the layout that `find_labelled_photos` reads.
bool is_labelled_set(const fs::path& folder);

}  // namespace hairline
