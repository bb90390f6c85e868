#pragma once

#include "core/random.h"
#include "synth/canvas.h"

/// What bridges show besides cracks. All of it is labelled sound.
namespace hairline {

/// Blotches, stains, streaks and the print of formwork boards.
void add_weathering(cv::Mat3f& image, Random& random);

/// Air holes and exposed stones.
void add_pits(cv::Mat3f& image, Random& random);

/// One thing that is long and thin but no crack: a formwork line, joint, scratch, pen mark, cable or writing.
void add_false_line(cv::Mat3f& image, Random& random);

/// Darkens all that is on one side of an edge.
void add_shadow(cv::Mat3f& image, Random& random);

/// Ends the structure at a straight or chipped edge, and shows `beyond` past it.
void add_edge(Canvas& canvas, const cv::Mat3f& beyond, Random& random);

}  // namespace hairline
