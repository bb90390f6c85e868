#include "survey/merge.h"

#include <algorithm>
#include <deque>
#include <opencv2/core.hpp>

#include "core/groups.h"
#include "core/statistics.h"
#include "survey/place_grid.h"

namespace hairline {
namespace {

/// How far another photo's centreline of the same crack may be from a sample.
float reach_of(const Sample& sample) {
  return sample.slack + 3 * sample.unit + std::max(sample.mask_width, sample.width) / 2;
}

struct Reading {
  uint32_t photo;
  float coarseness;
  float width;
  float sustained;
  float mask_width;
};

/// A sample that stands for its place on the face, with what every photo reads there.
struct Node {
  Sample sample;
  size_t view;
  std::vector<Reading> readings;
  bool is_tip = false;  ///< Whether the known line stops here.

  void add(const Sample& seen, double softness) {
    if (seen.mask_width == 0 || std::ranges::count(readings, seen.photo, &Reading::photo) > 0) return;
    readings.push_back(
        {seen.photo, static_cast<float>(seen.unit * softness), seen.width, seen.sustained, seen.mask_width});
  }

  /// The values of the views that have one and are within a third of the best of those.
  [[nodiscard]] std::vector<float> best(float Reading::* value) const {
    float finest = INFINITY;
    for (const Reading& reading : readings) finest = reading.*value > 0 ? std::min(finest, reading.coarseness) : finest;
    std::vector<float> values;
    for (const Reading& reading : readings) {
      if (reading.*value > 0 && reading.coarseness <= 1.33F * finest) values.push_back(reading.*value);
    }
    return values.empty() ? std::vector{0.F} : values;
  }

  [[nodiscard]] Sample pooled() const {
    Sample result = sample;
    const std::vector<float> sustained = best(&Reading::sustained);
    result.width = median(best(&Reading::width));
    result.mask_width = median(best(&Reading::mask_width));
    result.sustained = median(sustained);
    result.spread = (std::ranges::max(sustained) - std::ranges::min(sustained)) / 2;
    return result;
  }
};

/// The nearest node from another photo that is within reach of `sample`.
Node* find_node(const PlaceGrid<Node*>& grid, const Sample& sample) {
  return grid
      .nearest(sample.place, reach_of(sample), [&](const Node* node) { return node->sample.photo != sample.photo; })
      .value_or(nullptr);
}

/// Best views first; among those that are about as good, longest first, which leaves the fewest joints.
std::vector<size_t> order_of(const std::vector<CrackView>& views) {
  std::vector<std::tuple<bool, int, double, size_t>> keys;
  for (const auto& [lines, softness, edge_share] : views) {
    double length = 0;
    double square = 0;
    double unit = 0;
    for (const SampleLine& line : lines) {
      for (const Sample& sample : line) {
        length += sample.step;
        square += sample.mask_width > 0 ? sample.step : 0;
        unit += sample.step * sample.unit;
      }
    }
    keys.emplace_back(
        square < length / 2,
        cvRound(std::log((unit + 1e-30) / (length + 1e-15) * softness * (1 + 4 * edge_share)) / std::log(1.3)), -length,
        keys.size());
  }
  std::ranges::sort(keys);
  std::vector<size_t> order;
  order.reserve(keys.size());
  for (const auto& key : keys) order.push_back(std::get<3>(key));
  return order;
}

/// A piece of line that no better view has given, with the nodes that it carries on from at each end.
struct Piece {
  std::vector<Node*> nodes;
  Node* before = nullptr;
  Node* after = nullptr;
};

SampleLine to_line(const Piece& piece) {
  SampleLine line;
  for (const Node* node : piece.nodes) line.push_back(node->pooled());
  const auto joint = [](const Node& node, const Sample& own) {
    Sample sample = own;
    sample.place = node.sample.place;
    sample.width = sample.sustained = 0;
    return sample;
  };
  const auto join = [](const Sample& from, Sample& to) {
    to.step = static_cast<float>(cv::norm(to.place - from.place));
    to.step_px = to.step / to.unit;
  };
  if (piece.before != nullptr) {
    line.insert(line.begin(), joint(*piece.before, line.front()));
    join(line[0], line[1]);
  }
  if (piece.after != nullptr) {
    line.push_back(joint(*piece.after, line.back()));
    join(line[line.size() - 2], line.back());
  }
  line[0].step = line[0].step_px = 0;
  return line;
}

}  // namespace

std::vector<MergedCrack> merge_views(std::vector<CrackView> views) {
  if (views.empty()) return {};
  std::vector<float> reaches;
  reaches.reserve(views.size());
  for (const CrackView& view : views) reaches.push_back(reach_of(view.lines[0][0]));
  PlaceGrid<Node*> grid(std::max(4 * median(reaches), std::ranges::max(reaches) / 2));
  std::deque<Node> nodes;
  std::vector<std::vector<Piece>> pieces(views.size());
  Groups groups(views.size());

  for (const size_t view : order_of(views)) {
    for (const SampleLine& line : std::exchange(views[view].lines, {})) {
      std::vector<Node*> known;
      for (const Sample& sample : line) {
        Node* node = known.emplace_back(find_node(grid, sample));
        if (node == nullptr) continue;
        node->add(sample, views[view].softness);
        groups.join(view, node->view);
      }
      for (size_t first = 0, last = 0; first < line.size(); first = last + 1) {
        double length = 0;
        for (last = first; last < line.size() && known[last] == nullptr; ++last) length += line[last].step;
        Piece piece{.before = first > 0 ? known[first - 1] : nullptr,
                    .after = last < line.size() ? known[last] : nullptr};
        // A short stray from a known line is error of tracing or registration, unless it carries that line on.
        const auto beside = [](const Node* node) { return node != nullptr && !node->is_tip; };
        const bool strays =
            beside(piece.before) || beside(piece.after) || (piece.before != nullptr && piece.before == piece.after);
        if (first == last || (strays && length < 2 * reach_of(line[first]))) continue;
        for (size_t i = first; i < last; ++i) {
          Node& node = nodes.emplace_back(line[i], view);
          node.add(line[i], views[view].softness);
          grid.insert(node.sample.place, &node);
          piece.nodes.push_back(&node);
        }
        piece.nodes.front()->is_tip = piece.before == nullptr;
        piece.nodes.back()->is_tip |= piece.after == nullptr;
        for (Node* joined : {piece.before, piece.after}) {
          if (joined != nullptr) joined->is_tip = false;
        }
        pieces[view].push_back(std::move(piece));
      }
    }
  }

  std::vector<MergedCrack> merged;
  for (const auto& [leader, members] : groups.all()) {
    MergedCrack& crack = merged.emplace_back(members);
    for (const size_t view : members) {
      for (const Piece& piece : pieces[view]) crack.lines.push_back(to_line(piece));
    }
  }
  return merged;
}

}  // namespace hairline
