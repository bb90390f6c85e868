#include "imaging/trace.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <tuple>

#include "imaging/line_graph.h"
#include "imaging/thinning.h"

namespace hairline {
namespace {

class Region {
 public:
  explicit Region(const PixelSet& set) : image_(set.image) {}

  [[nodiscard]] bool in_frame(cv::Point2f point) const { return cv::Rect({}, image_.size()).contains(point); }
  [[nodiscard]] bool contains(cv::Point2f point) const { return in_frame(point) && image_(cv::Point(point)) != 0; }

  /// How far the region reaches from `point` in a direction.
  [[nodiscard]] float reach(cv::Point2f point, cv::Point2f direction) const {
    float distance = 1;
    while (contains(point + direction * distance)) distance += 1;
    return distance - 0.5F;
  }

  /// The distance to the outline. The frame is no outline, since the region may go on beyond it.
  [[nodiscard]] float radius(cv::Point2f point) const {
    constexpr float kMaxRadius = 400;
    static const auto rays = [] {
      std::array<cv::Point2f, 16> result;
      for (int i = 0; i < 16; ++i) result[i] = heading(static_cast<float>(i) * std::numbers::pi_v<float> / 8);
      return result;
    }();
    float distance = 1;
    const auto leaves = [&](cv::Point2f ray) {
      return in_frame(point + ray * distance) && !contains(point + ray * distance);
    };
    while (distance < kMaxRadius && std::ranges::none_of(rays, leaves)) distance += 1;
    return distance - 0.5F;
  }

 private:
  const cv::Mat1b& image_;
};

/// The one line at a node that thinning most likely made from a bump in the outline or a pinhole, or -1.
int artefact_at(const LineGraph& graph, int node, float radius) {
  const auto other_node = [&](int line) { return graph.lines()[line].from + graph.lines()[line].to - node; };
  int shortest = -1;
  double shortest_length = 0;
  for (const int line : graph.lines_at(node)) {
    const int other = other_node(line);
    const bool loops = other == node || std::ranges::count(graph.lines_at(node), other, other_node) > 1;
    if (!loops && !graph.is_end(other)) continue;
    const double size = length(graph.lines()[line].points);
    if (size < (loops ? 16 + 4 * radius : 7 + 2 * radius) && (shortest < 0 || size < shortest_length)) {
      shortest = line;
      shortest_length = size;
    }
  }
  return shortest;
}

void prune(LineGraph& graph, const Region& region) {
  for (bool changed = true; changed; graph.fuse()) {
    changed = false;
    for (int node = 0; node < graph.node_count(); ++node) {
      if (graph.lines_at(node).size() < 3) continue;
      const LineGraph::Line& any = graph.lines()[graph.lines_at(node)[0]];
      const int line = artefact_at(graph, node, region.radius(any.from == node ? any.points[0] : any.points.back()));
      if (line < 0) continue;
      graph.remove(line);
      changed = true;
    }
  }
}

struct End {
  int node;
  int line;
  cv::Point2f point;
  cv::Point2f outward;
  double line_length;
};

std::vector<End> find_ends(const LineGraph& graph) {
  constexpr float kHeadingReach = 14;
  std::vector<End> ends;
  for (int node = 0; node < graph.node_count(); ++node) {
    if (!graph.is_end(node)) continue;
    const int index = graph.lines_at(node)[0];
    const LineGraph::Line& line = graph.lines()[index];
    const size_t tip = line.from == node ? 0 : line.points.size() - 1;
    const cv::Point2f along = tangent(line.points, tip, kHeadingReach);
    ends.push_back({node, index, line.points[tip], tip == 0 ? -along : along, length(line.points)});
  }
  return ends;
}

/// Joins facing ends, nearest first. No gap is longer than the lines that vouch for it, so specks form no chains.
void bridge_gaps(LineGraph& graph, float max_gap) {
  constexpr double kMinAlignment = 0.7;  // The cosine of about 45 degrees.
  constexpr double kTouching = 8;        // Ends that overlap side by side point past each other, not at each other.
  std::vector<End> ends = find_ends(graph);
  std::ranges::stable_sort(ends, {}, [](const End& end) { return end.point.x; });
  std::vector<std::tuple<double, size_t, size_t>> gaps;
  for (size_t i = 0; i < ends.size(); ++i) {
    for (size_t j = i + 1; j < ends.size() && ends[j].point.x - ends[i].point.x <= max_gap; ++j) {
      const End& a = ends[i];
      const End& b = ends[j];
      const cv::Point2f across = b.point - a.point;
      const double gap = cv::norm(across);
      const double supported =
          std::min(2 * std::min(a.line_length, b.line_length), (a.line_length + b.line_length) / 2);
      if (a.line == b.line || gap > std::min<double>(max_gap, supported)) continue;
      const bool facing = std::min(a.outward.dot(across), -b.outward.dot(across)) >= kMinAlignment * gap;
      if (facing || (gap <= kTouching && a.outward.dot(b.outward) < 0)) gaps.emplace_back(gap, i, j);
    }
  }
  std::ranges::sort(gaps);
  for (const auto& [gap, i, j] : gaps) {
    if (!graph.is_end(ends[i].node) || !graph.is_end(ends[j].node)) continue;
    Polyline points;
    const int steps = cvCeil(gap);
    for (int step = 0; step <= steps; ++step) {
      points.push_back(ends[i].point + (ends[j].point - ends[i].point) * step / steps);
    }
    graph.add({ends[i].node, ends[j].node, std::move(points)});
  }
  graph.fuse();
}

void remove_rejected(LineGraph& graph, const TraceOptions& options) {
  std::vector<int> rejected;
  for (int i = 0; i < std::ssize(graph.lines()); ++i) {
    const auto& [from, to, points] = graph.lines()[i];
    if (!points.empty() && options.reject(points, graph.is_end(from) || graph.is_end(to))) rejected.push_back(i);
  }
  for (const int line : rejected) graph.remove(line);
  graph.fuse();
}

/// A chain of pixels is up to 8 % longer than the line it follows, so its steps are averaged out. Ends stay put.
Branch smooth(const Polyline& chain, const Region& region) {
  constexpr int kSpacing = 2;
  const int last = static_cast<int>(chain.size()) - 1;
  Branch branch;
  for (int i = 0;; i = std::min(i + kSpacing, last)) {
    const float radius = region.radius(chain[i]);
    const int wanted =
        1 + static_cast<int>(std::max((radius + 2) / 4, radius - 8));  // Ragged edges make a wide line wander.
    const int reach = std::min({wanted, i, last - i});
    cv::Point2d sum;
    for (int j = -reach; j <= reach; ++j) sum += cv::Point2d(chain[i + j]) * (reach + 1 - std::abs(j));
    branch.points.emplace_back(sum / ((reach + 1) * (reach + 1)));
    branch.radii.push_back(radius);
    if (i == last) return branch;
  }
}

/// Thinning stops short of a thick line's end, or veers into one of its corners. This cuts off the part that may veer
/// and carries the last point of `branch` straight on to the outline.
void extend_tip(Branch& branch, const Region& region) {
  constexpr float kThinRadius = 3;
  size_t keep = branch.points.size();
  for (size_t i = keep; i-- > branch.points.size() / 2 + 1;) {
    const double from_tip = cv::norm(branch.points[i] - branch.points.back());
    if (branch.radii[i] > kThinRadius && from_tip < 1.5 * branch.radii[i]) keep = i + 1;
  }
  branch.points.resize(keep);
  branch.radii.resize(keep);
  const cv::Point2f tip = branch.points.back();
  const cv::Point2f outward = tangent(branch.points, keep - 1, 6 + 2 * branch.radii.back());
  float distance = region.reach(tip, outward);
  if (const float radius = branch.radii.back(); radius > kThinRadius) {
    // A round end is a brush's, whose line stops at its centre. Its sides then reach 0.4 radii less far than its
    // middle.
    const cv::Point2f side = perpendicular(outward) * (0.8F * radius);
    const float bulge = distance - (region.reach(tip + side, outward) + region.reach(tip - side, outward)) / 2;
    if (region.in_frame(tip + outward * (distance + 1))) distance -= std::clamp(2.5F * bulge, 0.F, radius);
  }
  for (int step = 2; step <= cvFloor(distance); step += 2) {
    branch.points.push_back(tip + outward * step);
    branch.radii.push_back(region.radius(branch.points.back()));
  }
}

Branch to_branch(const LineGraph& graph, LineGraph::Line line, const Region& region, const TraceOptions& options) {
  std::vector<bool> at_outline;  // For the line's start, then its end.
  for (const int node : {line.from, line.to}) {
    const size_t cut =
        graph.is_end(node) && options.trim ? std::min(options.trim(line.points), line.points.size() - 2) : 0;
    line.points.erase(line.points.begin(), line.points.begin() + static_cast<std::ptrdiff_t>(cut));
    at_outline.push_back(graph.is_end(node) && cut == 0);
    std::ranges::reverse(line.points);
  }
  Branch branch = smooth(line.points, region);
  for (const bool extend : at_outline) {
    std::ranges::reverse(branch.points);
    std::ranges::reverse(branch.radii);
    if (extend) extend_tip(branch, region);
  }
  return branch;
}

}  // namespace

std::vector<Crack> trace(const cv::Mat1b& image, int level, const TraceOptions& options) {
  PixelSet mask = threshold(image, level);
  fill_pinholes(mask);
  const Region region(mask);
  LineGraph graph(thin(clone(mask), Thinning::kGuoHall));
  prune(graph, region);
  if (options.max_gap_px > 0) bridge_gaps(graph, options.max_gap_px);
  if (options.reject) remove_rejected(graph, options);

  std::vector<Crack> cracks;
  for (const std::vector<int>& network : graph.networks()) {
    Crack& crack = cracks.emplace_back();
    for (const int index : network) crack.branches.push_back(to_branch(graph, graph.lines()[index], region, options));
  }
  return cracks;
}

void sort_longest_first(std::vector<Crack>& cracks) {
  std::multimap<double, Crack, std::greater<>> by_length;
  for (Crack& crack : cracks) by_length.emplace(length(crack), std::move(crack));
  cracks.clear();
  for (auto& entry : by_length) cracks.push_back(std::move(entry.second));
}

}  // namespace hairline
