#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace hairline {

/// A labelled or detected object. Boxes are measured between pixels' edges: (0, 0) is the photo's upper left corner.
struct Box {
  cv::Rect2f rect;
  int label = 0;  ///< A position in the list of classes.
  float confidence = 1;
};

inline cv::Point2f centre(const cv::Rect2f& rect) { return (rect.tl() + rect.br()) / 2; }
inline cv::Rect2f centred(cv::Point2f middle, cv::Size2f size) { return {middle - cv::Point2f(size) / 2, size}; }

/// The smallest box that holds the (non-empty) `points`.
cv::Rect2f enclosing(const std::vector<cv::Point2f>& points);

/// Intersection over union; 0 where either is empty.
float iou(const cv::Rect2f& a, const cv::Rect2f& b);

/// The IoU of two boxes of these sizes that share a centre.
inline float shape_iou(cv::Size2f a, cv::Size2f b) { return iou({{}, a}, {{}, b}); }

/// IoU; less the squared distance of the centres over the enclosing box's squared diagonal; and less a term for unlike
/// proportions too (Zheng et al., AAAI 2020).
enum class Overlap : uint8_t { kIou, kDiou, kCiou };
inline std::vector<std::string> overlap_names() { return {"iou", "diou", "ciou"}; }

float overlap(Overlap kind, const cv::Rect2f& a, const cv::Rect2f& b);

/// Non-maximum suppression: the `limit` most confident boxes that overlap no more confident one of their class by more
/// than `most`.
std::vector<Box> suppress(std::vector<Box> boxes, Overlap kind, float most, size_t limit);

}  // namespace hairline
