#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hairline {

/// What a network's outputs mean. A YOLO has an output for each level, where each cell holds, for each anchor, the
/// logits of x, y, width, height, objectness and each class.
enum class Head : uint8_t {
  kDense,   ///< A crack logit for each pixel.
  kYoloV3,  ///< The centre stays in its cell, and the size is the anchor's times an exponential.
  kYoloV4,  ///< The same, but the centre can reach the cell's edge.
  kYoloV7,  ///< The centre reaches half a cell beyond, and the size is at most four times the anchor's.
  kList,    ///< One row for each box: left, top, width, height, confidence and class.
};

inline std::vector<std::string> head_names() { return {"dense", "yolov3", "yolov4", "yolov7", "list"}; }

/// How many cells a box's centre ranges over, as its logit's sigmoid goes from 0 to 1.
inline float centre_reach(Head head) { return head == Head::kYoloV7 ? 2 : head == Head::kYoloV4 ? 1.1F : 1; }

/// Size logits are cut off here, before the exponential overflows.
inline constexpr float kMaxSizeLogit = 8;

/// The positions in an anchor's logits.
inline constexpr int kObjectness = 4;
inline constexpr int kFirstClass = 5;

}  // namespace hairline
