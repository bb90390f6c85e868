#pragma once

#include <any>
#include <deque>
#include <functional>

#include "imaging/motion.h"

namespace hairline {

/// The strength of a frame's finest detail in its weaker direction, since a moving camera blurs only one.
double frame_sharpness(const cv::Mat1b& frame);

/// Chooses from a video's frames, as they come, a few sharp ones that together show all that it showed.
class FramePicker {
 public:
  /// Each frame handed to `pick` shares at least `overlap` of its area with the one before, unless the video jumps.
  FramePicker(double overlap, std::function<void(const std::any& frame)> pick);

  /// `frame` is the caller's own, and is held only while it may still be picked.
  void add(std::any frame, MotionView view, double sharpness);
  /// Picks what the end of the video needs.
  void finish();

 private:
  /// The sharpest frame of a short stretch of the camera's path.
  struct Stop {
    std::any frame;
    double sharpness;
    cv::Matx33d from_first;  ///< In frame widths and heights.
  };

  [[nodiscard]] size_t reach() const;
  void pick_one();

  double overlap_;
  std::function<void(const std::any&)> pick_;
  MotionFollower follower_;
  cv::Matx33d now_from_first_ = cv::Matx33d::eye();
  cv::Matx33d stretch_from_first_;  ///< Where the newest stop's stretch began.
  std::optional<cv::Matx33d> picked_from_first_;
  std::deque<Stop> stops_;  ///< Since the last pick.
  int lost_for_ = 0;
};

}  // namespace hairline
