#pragma once

#include "zoo/blocks.h"

namespace hairline::zoo {

/// `size` is about half the channels of the first layer.
Architecture dense(double size);

Architecture yolov3(const Design& design);
Architecture yolov4(const Design& design);
/// YOLOv4 on another backbone, with depthwise-separable convolutions in its neck and heads.
Architecture light_yolov4(const Design& design, Features (*backbone)(Layers&));
Architecture improved_yolov4(const Design& design);
/// With squeeze and excitation, it is YOLOv7-CD.
Architecture yolov7(const Design& design, Attention attention);

/// Its outputs are five levels of region proposals, which hold for each anchor an objectness and four offsets, and then
/// the four levels that regions are pooled from. The second stage gives a logit for the background and each class, and
/// then four offsets for each.
Architecture faster_rcnn(const Design& design);
inline constexpr int kPooledSide = 7;
inline constexpr int kProposalShapes = 3;
inline constexpr int kProposalsKept = 300;  ///< For each photo.

}  // namespace hairline::zoo
