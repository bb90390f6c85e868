#include "train/assignment.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "detect/yolo.h"

namespace hairline {
namespace {

class Assigner {
 public:
  Assigner(const ModelInfo& info, cv::Size input, const std::vector<Slot>& slots, const cv::Mat1f& logits,
           const std::vector<Box>& truth)
      : info_(info),
        input_(input),
        slots_(slots),
        logits_(logits),
        truth_(truth),
        targets_(slots.size(), kBackground) {}

  std::vector<int> by_shape(float enough, float ignored) {
    for (int slot = 0; !truth_.empty() && slot < std::ssize(slots_); ++slot) {
      const cv::Rect2f box = predicted(slot);
      if (std::ranges::any_of(truth_, [&](const Box& label) { return iou(box, label.rect) > ignored; }))
        targets_[slot] = kIgnored;
    }
    std::map<int, float> claims;
    for (int t = 0; t < std::ssize(truth_); ++t) {
      const cv::Rect2f& box = truth_[t].rect;
      for (int anchor = 0; anchor < std::ssize(info_.boxes.anchors); ++anchor) {
        const float claim =
            shape_iou(info_.boxes.anchors[anchor], box.size()) + (anchor == nearest_anchor(box) ? 2.F : 0.F);
        const int slot = slot_at(anchor, centre(box));
        if (claim <= std::max(enough, claims[slot])) continue;
        claims[slot] = claim;
        targets_[slot] = t;
      }
    }
    return targets_;
  }

  std::vector<int> by_optimal_transport() {
    constexpr size_t kCounted = 10;
    const std::set<int> pool = candidates();
    std::map<int, float> paid;
    for (int t = 0; t < std::ssize(truth_); ++t) {
      std::vector<float> overlaps;
      std::vector<std::pair<float, int>> costs;
      for (const int slot : pool) {
        overlaps.push_back(iou(predicted(slot), truth_[t].rect));
        costs.emplace_back(class_cost(slot, truth_[t].label) - 3 * std::log(overlaps.back() + 1e-8F), slot);
      }
      std::ranges::sort(overlaps, std::greater());
      overlaps.resize(std::min(overlaps.size(), kCounted));
      std::ranges::sort(costs);
      costs.resize(std::max(1, static_cast<int>(std::reduce(overlaps.begin(), overlaps.end()))));
      for (const auto& [cost, slot] : costs) {
        if (paid.contains(slot) && paid[slot] <= cost) continue;
        paid[slot] = cost;
        targets_[slot] = t;
      }
    }
    return targets_;
  }

 private:
  [[nodiscard]] cv::Rect2f predicted(int slot) const {
    return decode_box(info_.head, logits_[slot], slots_[slot].cell, slots_[slot].stride, slots_[slot].anchor);
  }

  [[nodiscard]] int nearest_anchor(const cv::Rect2f& box) const {
    const auto& anchors = info_.boxes.anchors;
    const auto fit = [&](cv::Size2f anchor) { return shape_iou(anchor, box.size()); };
    return static_cast<int>(std::ranges::max_element(anchors, {}, fit) - anchors.begin());
  }

  [[nodiscard]] int stride_of(int anchor) const {
    return info_.boxes.strides[anchor / info_.boxes.anchors_per_level()];
  }

  [[nodiscard]] int slot_at(int anchor, cv::Point2f point) const {
    const int shapes = info_.boxes.anchors_per_level();
    int cells = 0;
    for (int level = 0; level < anchor / shapes; ++level) cells += (input_ / info_.boxes.strides[level]).area();
    const int stride = stride_of(anchor);
    const auto index = [&](float position, int extent) {
      return std::clamp(cvFloor(position), 0, extent - 1) / stride;
    };
    return (cells + index(point.y, input_.height) * (input_.width / stride) + index(point.x, input_.width)) * shapes +
           anchor % shapes;
  }

  [[nodiscard]] std::set<int> candidates() const {
    std::set<int> pool;
    for (const Box& label : truth_) {
      for (int anchor = 0; anchor < std::ssize(info_.boxes.anchors); ++anchor) {
        const float across = label.rect.width / info_.boxes.anchors[anchor].width;
        const float down = label.rect.height / info_.boxes.anchors[anchor].height;
        if (std::max({across, 1 / across, down, 1 / down}) >= 4 && anchor != nearest_anchor(label.rect)) continue;
        // Half a cell either way reaches the box's own cell and the nearer neighbour.
        const float half = static_cast<float>(stride_of(anchor)) / 2;
        for (const cv::Point2f step : {cv::Point2f(half, 0), {-half, 0}, {0, half}, {0, -half}}) {
          pool.insert(slot_at(anchor, centre(label.rect) + step));
        }
      }
    }
    return pool;
  }

  [[nodiscard]] float class_cost(int slot, int label) const {
    const int classes = static_cast<int>(info_.classes.size());
    float cost = 0;
    for (int c = 0; c < classes; ++c) {
      const float belief =
          std::sqrt(sigmoid(logits_(slot, kObjectness)) * (classes > 1 ? sigmoid(logits_(slot, kFirstClass + c)) : 1));
      cost -= std::log((c == label ? belief : 1 - belief) + 1e-8F);
    }
    return cost;
  }

  const ModelInfo& info_;
  cv::Size input_;
  const std::vector<Slot>& slots_;
  const cv::Mat1f& logits_;
  const std::vector<Box>& truth_;
  std::vector<int> targets_;
};

}  // namespace

std::vector<Slot> list_slots(const BoxSettings& settings, cv::Size input) {
  const int shapes = settings.anchors_per_level();
  std::vector<Slot> slots;
  for (size_t level = 0; level < settings.strides.size(); ++level) {
    const int stride = settings.strides[level];
    const cv::Size grid = (input + cv::Size(stride - 1, stride - 1)) / stride;
    for (int i = 0; i < grid.area() * shapes; ++i) {
      slots.push_back(
          {{i / shapes % grid.width, i / shapes / grid.width}, stride, settings.anchors[level * shapes + i % shapes]});
    }
  }
  return slots;
}

std::vector<int> assign_targets(const ModelInfo& info, cv::Size input, const std::vector<Slot>& slots,
                                const cv::Mat1f& logits, const std::vector<Box>& truth) {
  Assigner assigner(info, input, slots, logits, truth);
  if (info.head == Head::kYoloV7) return assigner.by_optimal_transport();
  return info.head == Head::kYoloV3 ? assigner.by_shape(1, 0.5F) : assigner.by_shape(0.213F, 0.7F);
}

}  // namespace hairline
