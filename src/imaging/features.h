#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "core/crack.h"
#include "imaging/pyramid.h"

namespace hairline {

/// What a photo is recognised by, taken from a reduced copy with its contrast evened out, so that smooth concrete
/// yields as many features as rough concrete.
struct Features {
  int reduction = 1;      ///< Photo pixels in a pixel of the copy. Points are good to about a third of that.
  Polyline points;        ///< In photo pixels, strongest first.
  cv::Mat1b descriptors;  ///< SIFT, one a row.
  cv::Mat1b texture;      ///< The copy at half its size again.
};

Features find_features(const Pyramid& pyramid);

/// One place as two photos show it.
struct Match {
  cv::Point2f a;
  cv::Point2f b;
};

/// The homography from their `a` to their `b`, by one of OpenCV's robust methods. Empty where none fits.
std::optional<cv::Matx33d> fit_homography(const std::vector<Match>& matches, int method, double tolerance = 3);

/// The features that are each other's nearest, and clearly nearer than the next. Some are still false.
std::vector<Match> match_features(const Features& a, const Features& b);

/// For each photo, up to `count` others that share the most features with it. `strongest` holds a few descriptors of
/// each. One approximate index serves all, so the time grows about in proportion to the number of photos.
std::vector<std::vector<size_t>> find_lookalike_photos(const std::vector<cv::Mat1b>& strongest, size_t count);

}  // namespace hairline
