#pragma once

#include "core/crack.h"
#include "imaging/motion.h"

namespace hairline {

/// Which cracks a frame's detections are.
struct Identities {
  std::vector<int> ids;  ///< For each detection. The pieces of a crack that shows broken share its id.
  std::vector<std::pair<int, int>> joins;  ///< A crack that has turned out to be part of an older one, and that one.
};

/// Keeps one id on each crack of a video. Cracks do not move, so it remembers points of their centrelines, carries them
/// along with the camera's motion, and gives each detection the id of the points that it lies on. Memory is bounded.
class CrackTracker {
 public:
  Identities update(MotionView view, const std::vector<Crack>& cracks);

 private:
  struct Mark {
    cv::Point2f point;  ///< In the newest frame, perhaps far outside it.
    int id;
    float drift = 0;  ///< How far it may have strayed since it was last seen.
    int missed = 0;   ///< Frames that should have shown it and did not.
  };

  void carry_marks(const std::optional<cv::Matx33d>& motion, cv::Size size);

  MotionFollower follower_;
  std::vector<Mark> marks_;  ///< Those seen longest ago come first.
  int last_id_ = 0;
};

}  // namespace hairline
