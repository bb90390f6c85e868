#pragma once

#include <opencv2/core/mat.hpp>

#include "runtime/model.h"

namespace hairline {

/// One anchor at one cell.
struct Slot {
  cv::Point cell;
  int stride;
  cv::Size2f anchor;
};

/// The slots of an input, in the order of the network's outputs: by level, row, column and anchor.
std::vector<Slot> list_slots(const BoxSettings& settings, cv::Size input);

/// What a slot is to predict: the position of a labelled box, or one of these.
inline constexpr int kBackground = -1;
inline constexpr int kIgnored = -2;

/// Gives each slot its target by the rule of the model's family. `logits` has a row for each slot.
///
/// - YOLOv3 takes the one anchor nearest in shape, at the cell of the box's centre. Other slots that already overlap a
///   box by 0.5 are ignored.
/// - YOLOv4 also takes every anchor whose shape has an IoU over 0.213, and ignores from 0.7.
/// - YOLOv7 (SimOTA) considers anchors within four times the box's sides, at that cell and its two nearest neighbours.
/// A box
///   takes the cheapest of them, as many as its ten best IoUs add up to.
std::vector<int> assign_targets(const ModelInfo& info, cv::Size input, const std::vector<Slot>& slots,
                                const cv::Mat1f& logits, const std::vector<Box>& truth);

}  // namespace hairline
