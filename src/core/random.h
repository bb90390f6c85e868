#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>

namespace hairline {

/// A small generator (SplitMix64) whose draws, unlike those of <random>'s distributions, are the same with every
/// standard library. Seeding by a list such as {seed, step, sample} gives each piece of work its own stream, so
/// results depend neither on threads nor on where a run was resumed.
class Random {
 public:
  Random(std::initializer_list<uint64_t> seeds) {
    for (const uint64_t seed : seeds) state_ = next() ^ seed;
  }

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31U);
  }

  float uniform(float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F;
  }
  float log_uniform(float low, float high) { return std::exp(uniform(std::log(low), std::log(high))); }
  float angle() { return uniform(0, 2 * std::numbers::pi_v<float>); }
  float normal(float deviation = 1) {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return deviation * radius * std::cos(angle());
  }
  float sign() { return chance(0.5F) ? 1 : -1; }
  bool chance(float probability) { return uniform() < probability; }

  /// From `low` to `high`, both included.
  int integer(int low, int high) { return low + static_cast<int>(next() % static_cast<uint64_t>(high - low + 1)); }

  template <class List>
  const auto& pick(const List& list) {
    return list[next() % list.size()];
  }

 private:
  uint64_t state_ = 0;
};

}  // namespace hairline
