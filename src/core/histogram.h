#pragma once

#include <algorithm>
#include <cmath>
#include <map>

namespace hairline {

/// The quantiles, to 1 %, of any number of positive values, in a fixed amount of memory.
class Histogram {
 public:
  void add(double value) {
    ++counts_[std::lround(std::log(std::max(value, 1e-9)) / kStep)];
    ++total_;
  }

  /// 0 while it is empty.
  [[nodiscard]] double quantile(double share) const {
    double below = 0;
    for (const auto& [bin, count] : counts_) {
      below += count;
      if (below >= share * total_) return std::exp(static_cast<double>(bin) * kStep);
    }
    return 0;
  }

 private:
  static constexpr double kStep = 0.01;
  std::map<long, double> counts_;
  double total_ = 0;
};

}  // namespace hairline
