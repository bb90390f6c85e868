#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

/// A closed polygon, in the coordinates of boxes (core/boxes.h).
using Outline = std::vector<cv::Point2f>;

/// One labelled object in a photo's pixels. A box is its four corners.
struct Shape {
  int label = 0;  ///< A position in the set's classes.
  Outline outline;
};

/// One labelled object as label files hold it.
struct Mark {
  int label = 0;
  bool is_box = false;
  std::vector<Outline> parts;
  std::string place;  ///< Where in its file, such as "line 3".
};

/// The frame of coordinates that are fractions of the photo's size.
inline const cv::Size kFractions(1, 1);

/// With `photo` alone, a photo that has nothing in it.
struct LabelledPhoto {
  fs::path photo;
  fs::path source;  ///< The file that holds its labels.
  std::vector<Mark> marks;
  cv::Size frame;            ///< The size that the marks were drawn on. Empty where the file does not say.
  int mask_classes = 0;      ///< Above zero, `source` is a mask of so many classes, which stands for `marks`.
  std::string side;          ///< "train", "valid" or "test", where a folder says so.
  std::string name;          ///< Its path inside its side, without folders such as images/.
  bool holds_photo = false;  ///< There is no `photo`, but `source` has its bytes inside.
};

struct LabelledSet {
  std::vector<std::string> classes;
  std::vector<LabelledPhoto> photos;
  bool has_outlines = false;  ///< False where any label is only a box.
};

/// Reads labels of any known format, to train or score on. Throws at any bad file, and where the folder holds more than
/// one side of a split. One class with no name is "crack". Two sets may list the same classes in different orders.
LabelledSet read_labelled_set(const fs::path& folder_or_file);

/// The marks in the pixels of a photo of this `upright` size. They may reach outside it.
std::vector<Mark> read_marks(const LabelledPhoto& photo, cv::Size upright);

/// What lies of the `marks` inside a photo. No part that is left has zero area.
std::vector<Mark> clip_marks(std::vector<Mark> marks, cv::Size upright);

/// The objects in a photo of this `upright` size, clipped to it. None has zero area.
std::vector<Shape> read_shapes(const LabelledPhoto& photo, cv::Size upright);

/// 255 on whatever is labelled, of any class, and 0 elsewhere. Throws where a label is only a box.
cv::Mat1b read_mask(const LabelledPhoto& photo, cv::Size upright);

}  // namespace hairline
