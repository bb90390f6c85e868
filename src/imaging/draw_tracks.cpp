#include "imaging/draw_tracks.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace hairline {

void draw_tracks(cv::Mat3b& frame, const std::vector<Crack>& cracks, const std::vector<int>& ids) {
  static const std::array<cv::Scalar, 6> colours = {
      {{0, 120, 230}, {40, 30, 230}, {200, 90, 0}, {40, 140, 0}, {190, 0, 190}, {140, 140, 0}}};
  const int pen = 2 + std::max(frame.cols, frame.rows) / 2000;
  for (size_t i = 0; i < cracks.size(); ++i) {
    const cv::Scalar& colour = colours[ids[i] % colours.size()];
    for (const Branch& branch : cracks[i].branches) {
      cv::polylines(frame, std::vector<cv::Point>(branch.points.begin(), branch.points.end()), false, colour, pen);
    }
    const Polyline& longest = std::ranges::max_element(cracks[i].branches, {}, [](const Branch& branch) {
                                return branch.points.size();
                              })->points;
    const std::string label = std::to_string(ids[i]);
    const double font = 0.35 * pen;
    const cv::Size size = cv::getTextSize(label, cv::FONT_HERSHEY_SIMPLEX, font, pen, nullptr) + cv::Size(4, 4) * pen;
    const cv::Point beside = cv::Point(longest[longest.size() / 2]) + cv::Point(4, 4) * pen;
    const cv::Point corner(std::min(beside.x, frame.cols - size.width), std::min(beside.y, frame.rows - size.height));
    cv::rectangle(frame, cv::Rect(corner, size), colour, cv::FILLED);
    cv::putText(frame, label, corner + cv::Point(2 * pen, size.height - 2 * pen), cv::FONT_HERSHEY_SIMPLEX, font,
                cv::Scalar::all(255), pen, cv::LINE_AA);
  }
}

}  // namespace hairline
