#pragma once

#include "camera/calibration_file.h"
#include "core/progress.h"

namespace hairline {

struct Board {
  cv::Size size;  ///< Inner corners of a chessboard; squares of a ChArUco board.
  double square_mm = 0;
  double marker_mm = 0;  ///< Above 0 for a ChArUco board.
};

struct CalibrationResult {
  Calibration calibration;
  size_t photos_used = 0;
  std::vector<std::string> without_board;
  std::vector<std::string> unreadable;
};

/// Fits a camera to the photos in which `board` is found. Throws where they differ in size or lens, or are too few or
/// too alike to fix the focal length.
CalibrationResult calibrate(const std::vector<fs::path>& inputs, const Board& board,
                            const Progress& progress = no_progress);

}  // namespace hairline
