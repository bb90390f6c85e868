#include "camera/marker.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/aruco_detector.hpp>

#include "imaging/sample.h"

namespace hairline {
namespace {

/// The side from `from` to `to` as a line in homogeneous form, fitted to the steepest rise out of the black.
cv::Vec3d fit_side(const cv::Mat3b& photo, cv::Point2f from, cv::Point2f to) {
  constexpr int kSections = 40;
  constexpr float kStep = 0.25F;
  const auto size = static_cast<float>(cv::norm(to - from));
  const cv::Point2f outward = -perpendicular(to - from) / size;
  const int steps = cvRound(std::clamp(size / 20, 2.5F, 12.F) / kStep);
  Polyline edge;
  for (int section = 0; section < kSections; ++section) {
    const cv::Point2f start = from + (to - from) * (0.1 + 0.8 * section / (kSections - 1));
    double moment = 0;
    double total = 1e-9;
    for (int step = -steps; step <= steps; ++step) {
      // Blur spreads light, not grey values, so the edge is found in light.
      const auto light = [&](float at) { return std::pow(grey_at(photo, start + outward * (kStep * at)), 2.2F); };
      const auto position = static_cast<float>(step);
      const double weight = std::pow(std::max(0.F, light(position + 2) - light(position - 2)), 2);
      moment += weight * position * kStep;
      total += weight;
    }
    edge.push_back(start + outward * (moment / total));
  }
  cv::Vec4f line;
  cv::fitLine(edge, line, cv::DIST_HUBER, 0, 0.01, 0.001);
  return cv::Vec3d(line[2], line[3], 1).cross(cv::Vec3d(line[0], line[1], 0));
}

/// Four corners carry the perspective of the whole photo, so each is placed where two fitted sides cross.
Polyline refine(const cv::Mat3b& photo, const Polyline& corners) {
  Polyline refined;
  for (size_t i = 0; i < 4; ++i) {
    const cv::Vec3d crossing =
        fit_side(photo, corners[(i + 3) % 4], corners[i]).cross(fit_side(photo, corners[i], corners[(i + 1) % 4]));
    refined.emplace_back(crossing[0] / crossing[2], crossing[1] / crossing[2]);
  }
  return refined;
}

}  // namespace

const std::vector<cv::aruco::Dictionary>& marker_dictionaries() {
  static const std::vector<cv::aruco::Dictionary> all = [] {
    std::vector<cv::aruco::Dictionary> dictionaries;
    for (const auto name : {cv::aruco::DICT_4X4_250, cv::aruco::DICT_5X5_1000, cv::aruco::DICT_6X6_1000,
                            cv::aruco::DICT_7X7_1000, cv::aruco::DICT_ARUCO_ORIGINAL, cv::aruco::DICT_APRILTAG_36h11}) {
      dictionaries.push_back(cv::aruco::getPredefinedDictionary(name));
    }
    return dictionaries;
  }();
  return all;
}

std::vector<Polyline> find_markers(const cv::Mat3b& photo) {
  constexpr double kMinSide = 30;
  cv::aruco::DetectorParameters parameters;
  // A stain taken for a marker would give every crack a wrong size, so nothing is forgiven.
  parameters.errorCorrectionRate = 0;
  parameters.maxErroneousBitsInBorderRate = 0.05;
  parameters.minOtsuStdDev = 15;
  parameters.minMarkerPerimeterRate = 4 * kMinSide / std::max(photo.cols, photo.rows);
  parameters.adaptiveThreshWinSizeMin = 13;
  parameters.adaptiveThreshWinSizeMax = 43;
  parameters.adaptiveThreshWinSizeStep = 30;
  parameters.adaptiveThreshConstant = 12;
  std::vector<Polyline> markers;
  std::vector<int> ids;
  cv::aruco::ArucoDetector(marker_dictionaries(), parameters).detectMarkersMultiDict(photo, markers, ids);
  for (Polyline& corners : markers) corners = refine(photo, refine(photo, corners));
  std::ranges::stable_sort(markers, std::greater(), [](const Polyline& corners) { return cv::contourArea(corners); });
  return markers;
}

}  // namespace hairline
