#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hairline {

/// A linear warm-up, then half a cosine.
struct LearningRates {
  double highest = 1e-3;
  double last = 1e-5;

  [[nodiscard]] double at(int step, int steps) const {
    const int warm_up = std::min(300, steps / 10);
    if (step < warm_up) return highest * (step + 1) / warm_up;
    return std::lerp(last, highest, (1 + std::cos(std::numbers::pi * (step - warm_up) / (steps - warm_up))) / 2);
  }
};

}  // namespace hairline
