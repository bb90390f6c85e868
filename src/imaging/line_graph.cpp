#include "imaging/line_graph.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace hairline {
namespace {

/// A pixel's neighbours, less each diagonal one that a straight neighbour also leads to, which would turn every bend
/// into a triangle of junctions.
unsigned links(const PixelSet& skeleton, cv::Point pixel) {
  const unsigned bits = neighbourhood(skeleton, pixel);
  const unsigned straight = bits & 0x55U;
  return bits & ~((straight << 1U) | (straight >> 1U) | ((straight & 1U) << 7U));
}

}  // namespace

LineGraph::LineGraph(PixelSet skeleton) {
  constexpr uchar kWalked = 3;  // Keeps bit 0, so the pixel stays on the skeleton.
  std::map<std::pair<int, int>, int> nodes;
  const auto node_at = [&](cv::Point pixel) {
    const auto [entry, added] = nodes.try_emplace({pixel.y, pixel.x}, node_count());
    if (added) lines_at_.emplace_back();
    return entry->second;
  };
  const auto is_node = [&](cv::Point pixel) { return std::popcount(links(skeleton, pixel)) != 2; };
  const auto walk = [&](cv::Point start, unsigned direction) {
    cv::Point pixel = start + kNeighbours[direction];
    const bool walked_from_other_end =
        is_node(pixel) ? std::pair(pixel.y, pixel.x) < std::pair(start.y, start.x) : skeleton.image(pixel) == kWalked;
    if (walked_from_other_end) return;
    Polyline points{start, pixel};
    while (pixel != start && !is_node(pixel)) {
      skeleton.image(pixel) = kWalked;
      direction = std::countr_zero(links(skeleton, pixel) & ~(1U << ((direction + 4) % 8)));
      pixel += kNeighbours[direction];
      points.emplace_back(pixel);
    }
    add({node_at(start), node_at(pixel), std::move(points)});
  };
  for (const cv::Point pixel : skeleton.pixels) {
    if (!is_node(pixel)) continue;
    for (unsigned bits = links(skeleton, pixel); bits != 0; bits &= bits - 1) walk(pixel, std::countr_zero(bits));
  }
  for (const cv::Point pixel : skeleton.pixels) {  // What is left are rings.
    if (skeleton.image(pixel) != kWalked && !is_node(pixel)) walk(pixel, std::countr_zero(links(skeleton, pixel)));
  }
}

void LineGraph::add(Line line) {
  for (const int node : {line.from, line.to}) lines_at_[node].push_back(static_cast<int>(lines_.size()));
  lines_.push_back(std::move(line));
}

void LineGraph::remove(int line) {
  for (const int node : {lines_[line].from, lines_[line].to}) std::erase(lines_at_[node], line);
  lines_[line].points = Polyline();
}

void LineGraph::fuse() {
  const auto reverse = [](Line& line) {
    std::swap(line.from, line.to);
    std::ranges::reverse(line.points);
  };
  for (int node = 0; node < node_count(); ++node) {
    const std::vector<int> pair = lines_at_[node];
    if (pair.size() != 2 || pair[0] == pair[1]) continue;
    Line first = std::move(lines_[pair[0]]);
    Line second = std::move(lines_[pair[1]]);
    for (const int line : pair) remove(line);
    if (first.to != node) reverse(first);
    if (second.from != node) reverse(second);
    first.points.insert(first.points.end(), second.points.begin() + 1, second.points.end());
    first.to = second.to;
    add(std::move(first));
  }
}

std::vector<std::vector<int>> LineGraph::networks() const {
  std::vector<std::vector<int>> result;
  std::vector<bool> taken(lines_.size());
  for (const std::vector<int>& seeds : lines_at_) {
    if (seeds.empty() || taken[seeds[0]]) continue;
    std::vector<int>& network = result.emplace_back(1, seeds[0]);
    taken[seeds[0]] = true;
    for (size_t next = 0; next < network.size(); ++next) {
      for (const int node : {lines_[network[next]].from, lines_[network[next]].to}) {
        for (const int line : lines_at_[node]) {
          if (!taken[line]) network.push_back(line);
          taken[line] = true;
        }
      }
    }
  }
  return result;
}

}  // namespace hairline
