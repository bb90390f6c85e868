#pragma once

#include "core/random.h"
#include "synth/canvas.h"
#include "synth/stroke.h"

namespace hairline {

/// A crack about `width` pixels wide that pinches, swells and fades along its way.
Stroke crack_stroke(cv::Point2f from, cv::Point2f to, float width, float opacity, Random& random);

/// Draws one crack of random kind, from a barely visible hairline to a wide gap, with its branches, and labels it.
void add_crack(Canvas& canvas, Random& random);

/// A real crack lifted off its photo, so that it can be laid on other concrete.
struct CrackCutting {
  cv::Mat1f darkness;  ///< The share of light that each pixel has lost.
  cv::Mat1b mask;
};

CrackCutting lift_crack(const cv::Mat3b& photo, const cv::Mat1b& mask);

/// The labels for a drawn mask (255 on cracks) whose outline may be `slack` pixels off.
cv::Mat1b labels_from_mask(const cv::Mat1b& mask, int slack);

/// Lays a cutting of the canvas's size on it, made fainter at random but kept visible.
void add_cutting(Canvas& canvas, const CrackCutting& cutting, Random& random);

}  // namespace hairline
