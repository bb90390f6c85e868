#include "labels/split.h"

#include <algorithm>
#include <cfloat>
#include <ranges>

#include "core/random.h"

namespace hairline {
namespace {

struct Group {
  const std::vector<size_t>* members;
  size_t stratum;  ///< Its rarest class, or the number of classes where it has none.
  uint64_t draw;
};

}  // namespace

void assign_sides(LabelledSet& set, const std::vector<std::vector<size_t>>& groups, const std::array<double, 3>& shares,
                  uint64_t seed) {
  const size_t none = set.classes.size();
  std::vector<size_t> objects(none + 1);
  for (const LabelledPhoto& photo : set.photos) {
    for (const Mark& mark : photo.marks) ++objects[mark.label];
  }
  objects[none] = SIZE_MAX;

  Random random{seed};
  std::vector<Group> order;
  std::vector<double> photos_in(none + 1);
  for (const std::vector<size_t>& members : groups) {
    size_t rarest = none;
    for (const size_t member : members) {
      for (const Mark& mark : set.photos[member].marks) {
        if (objects[mark.label] < objects[rarest]) rarest = mark.label;
      }
    }
    order.push_back({&members, rarest, random.next()});
    photos_in[rarest] += static_cast<double>(members.size());
  }
  std::ranges::sort(order, {},
                    [&](const Group& group) { return std::tuple(objects[group.stratum], group.stratum, group.draw); });

  // What each side is still owed. Rounding in one stratum is made good in the next.
  std::array<double, 3> owed{};
  std::array<std::vector<const Group*>, 3> sides;
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first, order.end(), [&](const Group& group) { return group.stratum != first->stratum; });
    for (size_t side = 0; side < 3; ++side) owed[side] += shares[side] * photos_in[first->stratum];
    // Large groups go first, so that small ones can even out what is left.
    std::stable_sort(first, last, [](const Group& a, const Group& b) { return a.members->size() > b.members->size(); });
    for (const auto start = first; first != last; ++first) {
      const auto size = static_cast<double>(first->members->size());
      const auto claim = [&](size_t side) {
        return shares[side] > 0 ? (owed[side] - size / 2) / shares[side] : -DBL_MAX;
      };
      // A class must be seen in training.
      const size_t side = first == start && shares[0] > 0 ? 0 : std::ranges::max(std::views::iota(0U, 3U), {}, claim);
      owed[side] -= size;
      sides[side].push_back(&*first);
    }
  }
  for (size_t side = 0; side < 3; ++side) {
    if (shares[side] == 0 || !sides[side].empty()) continue;
    auto& fullest = *std::ranges::max_element(sides, {}, &std::vector<const Group*>::size);
    if (fullest.size() < 2)
      throw Error("the photos make only {} groups of copies, too few for each side to get one", groups.size());
    sides[side].push_back(fullest.back());
    fullest.pop_back();
  }
  for (size_t side = 0; side < 3; ++side) {
    for (const Group* group : sides[side]) {
      for (const size_t member : *group->members) set.photos[member].side = kSides[side];
    }
  }
}

}  // namespace hairline
