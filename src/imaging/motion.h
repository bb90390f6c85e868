#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace hairline {

/// What following a camera needs of one frame: a small grey copy, as a pyramid.
struct MotionView {
  MotionView() = default;
  /// Of a grey or colour picture.
  explicit MotionView(const cv::Mat& frame);

  cv::Size size;      ///< Of the frame.
  int reduction = 1;  ///< Frame pixels in a pixel of the copy.
  std::vector<cv::Mat> pyramid;
};

/// Follows the picture from each frame of a video to the next, as a shift, turn and zoom.
class MotionFollower {
 public:
  /// The matrix `this frame from the one before`, in frame pixels. Empty for the first frame, and where the two do not
  /// match, as at a cut or in a blur.
  std::optional<cv::Matx33d> follow(MotionView view);

 private:
  MotionView before_;
  cv::Matx33d last_step_ = cv::Matx33d::eye();  ///< In pixels of the copies.
};

inline cv::Point2f moved(const cv::Matx33d& motion, cv::Point2f point) {
  const cv::Vec3d result = motion * cv::Vec3d(point.x, point.y, 1);
  return cv::Point2d(result[0], result[1]);
}

}  // namespace hairline
