#include "imaging/thinning.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace hairline {
namespace {

/// Whether a pixel with these neighbours is peeled off in the first or the second half of a round.
bool removable(Thinning rule, unsigned bits, bool second) {
  const auto on = [bits](unsigned i) { return ((bits >> (i % 8)) & 1U) != 0; };
  if (rule == Thinning::kZhangSuen) {
    const int rises = std::popcount(~bits & ((bits >> 1U) | (bits << 7U)) & 0xFFU);
    const bool sheltered = second ? on(0) && on(6) && (on(2) || on(4)) : on(2) && on(4) && (on(0) || on(6));
    return rises == 1 && std::popcount(bits) >= 2 && std::popcount(bits) <= 6 && !sheltered;
  }
  int crossings = 0;
  int pairs_before = 0;
  int pairs_after = 0;
  for (unsigned i = 0; i < 8; i += 2) {
    crossings += !on(i) && (on(i + 1) || on(i + 2)) ? 1 : 0;
    pairs_before += on(i + 7) || on(i) ? 1 : 0;
    pairs_after += on(i) || on(i + 1) ? 1 : 0;
  }
  const int pairs = std::min(pairs_before, pairs_after);
  const unsigned side = second ? 0 : 4;
  const bool sheltered = (on(side) || on(side + 1) || !on(side + 3)) && on(side + 2);
  return crossings == 1 && pairs >= 2 && pairs <= 3 && !sheltered;
}

}  // namespace

PixelSet thin(PixelSet skeleton, Thinning rule) {
  std::array<std::array<bool, 256>, 2> table{};
  for (unsigned i = 0; i < 512; ++i) table[i / 256][i % 256] = removable(rule, i % 256, i >= 256);

  // Only a pixel on the outline can go, and only within a round of a neighbour going. Bits 1 and 2 of a pixel say
  // that it is queued for the first and the second half of a round.
  std::array<std::vector<cv::Point>, 2> queues;
  const auto enqueue = [&](cv::Point pixel) {
    uchar& state = skeleton.image(pixel);
    for (unsigned half = 0; half < 2; ++half) {
      if ((state & (2U << half)) == 0) queues[half].push_back(pixel);
    }
    state = 7;
  };
  for (const cv::Point pixel : skeleton.pixels) {
    if (neighbourhood(skeleton, pixel) != 0xFF) enqueue(pixel);
  }
  for (unsigned half = 0; !queues[0].empty() || !queues[1].empty(); half ^= 1U) {
    std::vector<cv::Point> peeled = std::exchange(queues[half], {});
    std::erase_if(peeled, [&](cv::Point pixel) {
      skeleton.image(pixel) &= ~(2U << half);
      return skeleton.image(pixel) == 0 || !table[half][neighbourhood(skeleton, pixel)];
    });
    for (const cv::Point pixel : peeled) skeleton.image(pixel) = 0;
    for (const cv::Point pixel : peeled) {
      for (unsigned bits = neighbourhood(skeleton, pixel); bits != 0; bits &= bits - 1) {
        enqueue(pixel + kNeighbours[std::countr_zero(bits)]);
      }
    }
  }
  std::erase_if(skeleton.pixels, [&](cv::Point pixel) { return skeleton.image(pixel) == 0; });
  return skeleton;
}

}  // namespace hairline
