#pragma once

#include <vector>

#include "core/crack.h"
#include "imaging/pixel_set.h"

namespace hairline {

/// A skeleton as lines between its ends and junctions, which can be removed and joined.
class LineGraph {
 public:
  struct Line {
    int from;
    int to;
    Polyline points;  ///< Empty once the line is removed.
  };

  explicit LineGraph(PixelSet skeleton);

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] int node_count() const { return static_cast<int>(lines_at_.size()); }
  /// The lines that meet at a node; a loop is listed twice.
  [[nodiscard]] const std::vector<int>& lines_at(int node) const { return lines_at_[node]; }
  [[nodiscard]] bool is_end(int node) const { return lines_at_[node].size() == 1; }

  void add(Line line);
  void remove(int line);
  /// Makes one line of any two that meet where nothing else does.
  void fuse();
  /// The lines of each connected network.
  [[nodiscard]] std::vector<std::vector<int>> networks() const;

 private:
  std::vector<Line> lines_;
  std::vector<std::vector<int>> lines_at_;
};

}  // namespace hairline
