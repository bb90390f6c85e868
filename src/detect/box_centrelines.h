#pragma once

#include "core/crack.h"
#include "detect/box_detector.h"
#include "imaging/pyramid.h"

namespace hairline {

/// Whether a class is one of cracks: a model's only class is, and so is any whose name holds "crack" and does not deny
/// it.
bool is_crack_class(const std::vector<std::string>& classes, int label);

/// The cracks that run through a box model's boxes, longest first, each with the confidence of its best box. The
/// model's tracer looks for them, and inside a box is believed sooner than usual. Where it sees none, the box's darkest
/// path is taken. A crack is followed beyond its boxes while the tracer is sure, so that a missed box neither splits
/// nor shortens it.
std::vector<Crack> trace_in_boxes(const Model& model, const Pyramid& pyramid, const std::vector<TileBoxes>& tiles);

}  // namespace hairline
