#include "labels/chain.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "labels/outlines.h"

namespace hairline {
namespace {

/// The boxes around the connected parts inside `slab`, with neighbours joined while they fit.
std::vector<cv::Rect> find_pieces(const cv::Mat1b& mask, cv::Rect slab, int longest) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask(slab), contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE, slab.tl());
  std::vector<cv::Rect> pieces;
  for (const auto& contour : contours) {
    const cv::Rect piece = cv::boundingRect(contour);
    const auto near = std::ranges::find_if(
        pieces, [&](cv::Rect other) { return std::max((piece | other).width, (piece | other).height) <= longest; });
    if (near == pieces.end()) {
      pieces.push_back(piece);
    } else {
      *near |= piece;
    }
  }
  return pieces;
}

/// Slices `box` across its longer side, and again whatever is still too large. It erases what it has boxed.
void cut(cv::Mat1b& mask, cv::Rect box, int longest, std::vector<cv::Rect>& boxes) {
  const int length = std::max(box.width, box.height);
  if (length <= longest) {
    if (cv::countNonZero(mask(box)) > 0) boxes.push_back(box);
    mask(box) = 0;
    return;
  }
  const int64_t slabs = (length + longest - 1) / longest;
  for (int i = 0; i < slabs; ++i) {
    const auto start = static_cast<int>(int64_t{length} * i / slabs);
    const auto size = static_cast<int>(int64_t{length} * (i + 1) / slabs) - start;
    const cv::Rect slab = box.width == length ? cv::Rect(box.x + start, box.y, size, box.height)
                                              : cv::Rect(box.x, box.y + start, box.width, size);
    for (const cv::Rect piece : find_pieces(mask, slab, longest)) cut(mask, piece, longest, boxes);
  }
}

}  // namespace

std::vector<cv::Rect2f> chain_of_boxes(const Mark& mark, int longest_px) {
  const cv::Rect2f whole = bounds(mark);
  if (std::max(whole.width, whole.height) <= static_cast<float>(longest_px)) return {whole};
  const cv::Point origin(cvFloor(whole.x), cvFloor(whole.y));
  cv::Mat1b mask(cvCeil(whole.br().y) - origin.y, cvCeil(whole.br().x) - origin.x, uchar{0});
  fill(mask, mark.parts, 255, origin);
  std::vector<cv::Rect> boxes;
  cut(mask, {{}, mask.size()}, longest_px, boxes);
  std::vector<cv::Rect2f> placed;
  for (const cv::Rect box : boxes) {
    if (const cv::Rect2f inside = cv::Rect2f(box + origin) & whole; !inside.empty()) placed.push_back(inside);
  }
  return placed;
}

}  // namespace hairline
