#pragma once

#include "labels/labelled_set.h"

namespace hairline {

Outline corners(const cv::Rect2f& box);

/// The outline of an ellipse about `middle`, whose half-axes are the vectors `first` and `second`.
Outline ellipse(cv::Point2f middle, cv::Point2f first, cv::Point2f second);

/// The outline of an open line drawn with a pen of this `width`. Empty where the line has no length.
Outline stroke(Outline line, float width);

/// Several parts as one outline, linked by paths of no width.
Outline joined(const std::vector<Outline>& parts);

/// The box around all the parts of a mark.
cv::Rect2f bounds(const Mark& mark);

/// Whether all its points lie on one straight line.
bool is_flat(const Outline& outline);

/// How far the `parts` reach outside a photo, in pixels.
float overhang(const std::vector<Outline>& parts, cv::Size photo);

Outline clip(Outline outline, cv::Size photo);

/// Paints the pixels that the `parts` cover or their edges run through, so that the thinnest stays connected. `origin`
/// is where the mask's upper left corner lies.
void fill(cv::Mat1b& mask, const std::vector<Outline>& parts, uchar value, cv::Point origin = {});

/// One outline along the pixels' edges for each connected part of a mask, from which `fill` gives the mask back
/// exactly. Holes are linked to the outside by cuts of no width.
std::vector<Outline> trace_outlines(const cv::Mat1b& mask, cv::Point origin = {});

}  // namespace hairline
