#include "core/crack.h"

namespace hairline {

double length(const Polyline& line) {
  double total = 0;
  for (size_t i = 1; i < line.size(); ++i) total += cv::norm(line[i] - line[i - 1]);
  return total;
}

cv::Point2f tangent(const Polyline& line, size_t index, float reach) {
  size_t before = index;
  size_t after = index;
  while (before > 0 && cv::norm(line[before] - line[index]) < reach) --before;
  while (after + 1 < line.size() && cv::norm(line[after] - line[index]) < reach) ++after;
  const cv::Point2f chord = line[after] - line[before];
  const double size = cv::norm(chord);
  return size > 0 ? chord / size : cv::Point2f(1, 0);
}

double length(const Crack& crack) {
  double total = 0;
  for (const Branch& branch : crack.branches) total += length(branch.points);
  return total;
}

cv::Rect bounds(const Crack& crack, cv::Size photo) {
  cv::Rect box;
  for (const Branch& branch : crack.branches) {
    for (size_t i = 0; i < branch.points.size(); ++i) {
      const cv::Point2f reach(branch.radii[i], branch.radii[i]);
      box |= cv::Rect(cv::Point(branch.points[i] - reach), cv::Point(branch.points[i] + reach) + cv::Point(1, 1));
    }
  }
  return box & cv::Rect({}, photo);
}

}  // namespace hairline
