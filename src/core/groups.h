#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

namespace hairline {

/// The numbers from 0 up, in groups that can be joined.
class Groups {
 public:
  explicit Groups(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The lowest member of a number's group.
  size_t leader(size_t member) {
    for (; parents_[member] != member; member = parents_[member]) parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Returns whether they were apart.
  bool join(size_t a, size_t b) {
    const auto [low, high] = std::minmax({leader(a), leader(b)});
    parents_[high] = low;
    return low != high;
  }

  /// Each group's members, by its leader.
  std::map<size_t, std::vector<size_t>> all() {
    std::map<size_t, std::vector<size_t>> groups;
    for (size_t i = 0; i < parents_.size(); ++i) groups[leader(i)].push_back(i);
    return groups;
  }

 private:
  std::vector<size_t> parents_;
};

}  // namespace hairline
