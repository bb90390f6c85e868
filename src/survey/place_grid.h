#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <unordered_map>
#include <vector>

namespace hairline {

/// Items at places in space, to be found by distance. `cell` should be a few times the usual reach of a search.
template <class Item>
class PlaceGrid {
 public:
  explicit PlaceGrid(float cell) : cell_(cell) {}

  void insert(cv::Vec3f place, Item item) { cells_[key(cell_of(place))].emplace_back(place, item); }

  /// Calls `visit(item, distance)` for each item nearer than `reach`.
  template <class Visit>
  void within(cv::Vec3f place, float reach, Visit visit) const {
    const cv::Vec3i low = cell_of(place - cv::Vec3f::all(reach));
    const cv::Vec3i high = cell_of(place + cv::Vec3f::all(reach));
    for (int x = low[0]; x <= high[0]; ++x) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int z = low[2]; z <= high[2]; ++z) {
          const auto cell = cells_.find(key({x, y, z}));
          if (cell == cells_.end()) continue;
          for (const auto& [at, item] : cell->second) {
            if (const auto distance = static_cast<float>(cv::norm(at - place)); distance < reach) visit(item, distance);
          }
        }
      }
    }
  }

  template <class Test>
  [[nodiscard]] std::optional<Item> nearest(cv::Vec3f place, float reach, Test passes) const {
    std::optional<Item> found;
    within(place, reach, [&, least = reach](const Item& item, float distance) mutable {
      if (distance >= least || !passes(item)) return;
      least = distance;
      found = item;
    });
    return found;
  }

  [[nodiscard]] std::optional<Item> nearest(cv::Vec3f place, float reach) const {
    return nearest(place, reach, [](const Item&) { return true; });
  }

 private:
  /// A flat face lies in the middle of one layer of cells.
  [[nodiscard]] cv::Vec3i cell_of(cv::Vec3f place) const { return place / cell_; }
  static uint64_t key(cv::Vec3i cell) {
    return static_cast<uint64_t>((int64_t{cell[0]} * 2'097'143 + cell[1]) * 2'097'143 + cell[2]);
  }

  float cell_;
  std::unordered_map<uint64_t, std::vector<std::pair<cv::Vec3f, Item>>> cells_;
};

}  // namespace hairline
