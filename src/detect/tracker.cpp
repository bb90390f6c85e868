#include "detect/tracker.h"

#include <algorithm>
#include <map>

namespace hairline {
namespace {

constexpr float kSpacingPx = 6;
constexpr float kReachPx = 10;
constexpr float kMaxDriftPx = 30;
constexpr float kDriftPerPx = 0.004F;
constexpr int kMaxMissedFrames = 300;
constexpr size_t kMaxMarks = 50'000;

/// Points of all the frame's cracks, `kSpacingPx` apart, with a grid to find them by.
class Samples {
 public:
  struct Sample {
    cv::Point2f point;
    size_t crack;
  };

  Samples(const std::vector<Crack>& cracks, cv::Size size)
      : grid_(size / kCell + cv::Size(1, 1)), cells_(grid_.area()) {
    for (size_t i = 0; i < cracks.size(); ++i) {
      for (const Branch& branch : cracks[i].branches) add(branch.points, i);
    }
  }

  [[nodiscard]] const std::vector<Sample>& all() const { return samples_; }

  /// The crack nearest to `point`, if within `reach`.
  [[nodiscard]] std::optional<size_t> crack_near(cv::Point2f point, float reach) const {
    std::optional<size_t> nearest;
    float least = reach * reach;
    const cv::Point2f corner(reach, reach);
    const cv::Rect area = cv::Rect(cell(point - corner), cell(point + corner) + cv::Point(1, 1)) & cv::Rect({}, grid_);
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x) {
        for (const size_t index : cells_[y * grid_.width + x]) {
          const cv::Point2f apart = samples_[index].point - point;
          if (apart.dot(apart) > least) continue;
          least = apart.dot(apart);
          nearest = samples_[index].crack;
        }
      }
    }
    return nearest;
  }

 private:
  static constexpr int kCell = 32;
  static cv::Point cell(cv::Point2f point) { return {cvFloor(point.x / kCell), cvFloor(point.y / kCell)}; }

  void add(const Polyline& line, size_t crack) {
    double next = 0;
    for (size_t i = 1; i < line.size(); ++i) {
      const double span = std::max(cv::norm(line[i] - line[i - 1]), 1e-6);
      while (next <= span) {
        const cv::Point2f point = line[i - 1] + (line[i] - line[i - 1]) * (next / span);
        const cv::Point at = cell(point);
        if (cv::Rect({}, grid_).contains(at)) cells_[at.y * grid_.width + at.x].push_back(samples_.size());
        samples_.push_back({point, crack});
        next += kSpacingPx;
      }
      next -= span;
    }
  }

  cv::Size grid_;
  std::vector<std::vector<size_t>> cells_;
  std::vector<Sample> samples_;
};

}  // namespace

void CrackTracker::carry_marks(const std::optional<cv::Matx33d>& motion, cv::Size size) {
  constexpr float kFarthestPx = 1e6;
  const cv::Rect2f frame({}, cv::Size2f(size));
  for (Mark& mark : marks_) {
    const cv::Point2f point = motion ? moved(*motion, mark.point) : mark.point;
    mark.drift += kDriftPerPx * std::sqrt((point - mark.point).dot(point - mark.point));
    mark.point = point;
    // Without the motion, a mark is of use only if the camera has stood still, and the next frames will show that.
    mark.missed += !motion ? kMaxMissedFrames / 10 : frame.contains(point) ? 1 : 0;
  }
  std::erase_if(marks_, [&](const Mark& mark) {
    return mark.missed > kMaxMissedFrames || std::abs(mark.point.x) + std::abs(mark.point.y) > kFarthestPx;
  });
}

Identities CrackTracker::update(MotionView view, const std::vector<Crack>& cracks) {
  constexpr int kEnoughMarks = 5;
  const cv::Size size = view.size;
  carry_marks(follower_.follow(std::move(view)), size);

  const Samples samples(cracks, size);
  std::vector<std::map<int, int>> votes(cracks.size());
  std::erase_if(marks_, [&](const Mark& mark) {  // A mark that a crack lies on gives way to that crack's own.
    const auto crack = samples.crack_near(mark.point, kReachPx + std::min(mark.drift, kMaxDriftPx));
    if (crack) ++votes[*crack][mark.id];
    return crack.has_value();
  });

  Identities result;
  std::map<int, int> older;
  const auto oldest = [&](int id) {
    while (older.contains(id)) id = older[id];
    return id;
  };
  for (size_t i = 0; i < cracks.size(); ++i) {
    // Brushing another crack's end is not being that crack, but the id with the most votes needs no more.
    const auto most = std::ranges::max_element(votes[i], {}, [](const auto& vote) { return vote.second; });
    int id = most != votes[i].end() ? oldest(most->first) : ++last_id_;
    for (const auto& [voter, count] : votes[i]) {
      const int other = oldest(voter);
      if (count < kEnoughMarks || other == id) continue;
      older[std::max(id, other)] = std::min(id, other);
      id = std::min(id, other);
    }
    result.ids.push_back(id);
  }
  for (int& id : result.ids) id = oldest(id);
  for (const auto& [id, into] : older) result.joins.emplace_back(id, oldest(into));
  if (!older.empty()) {
    for (Mark& mark : marks_) mark.id = oldest(mark.id);
  }

  for (const auto& [point, crack] : samples.all()) marks_.push_back({.point = point, .id = result.ids[crack]});
  if (marks_.size() > kMaxMarks) marks_.erase(marks_.begin(), marks_.end() - kMaxMarks);
  return result;
}

}  // namespace hairline
