#include "labels/run_lengths.h"

#include <array>
#include <opencv2/core.hpp>

#include "core/error.h"

namespace hairline {
namespace {

[[noreturn]] void refuse(cv::Size size) {
  throw Error("its run lengths do not make a mask of {} x {}", size.width, size.height);
}

}  // namespace

std::vector<int64_t> unpack_coco_counts(std::string_view packed) {
  // Each letter from '0' holds five bits of a signed number, lowest first, and a sixth that says more follow. From the
  // fourth on, a number is the difference from the count two before.
  std::vector<int64_t> counts;
  int64_t value = 0;
  int64_t weight = 1;
  for (const char letter : packed) {
    const int digit = letter - '0';
    if (digit < 0 || digit >= 64 || weight > INT_MAX) throw Error("its run lengths are damaged");
    value += digit % 32 * weight;
    weight *= 32;
    if (digit >= 32) continue;
    counts.push_back(value - (digit >= 16 ? weight : 0) + (counts.size() > 2 ? counts[counts.size() - 2] : 0));
    if (counts.back() < 0 || counts.back() > INT_MAX) throw Error("its run lengths are damaged");
    value = 0;
    weight = 1;
  }
  return counts;
}

cv::Mat1b decode_coco_runs(const std::vector<int64_t>& counts, cv::Size size) {
  if (size.empty()) refuse(size);
  cv::Mat1b mask(size, 0);
  int64_t done = 0;
  for (size_t i = 0; i < counts.size(); done += counts[i++]) {
    if (counts[i] < 0 || counts[i] > size.area() - done) refuse(size);
    if (i % 2 == 0) continue;
    for (auto at = static_cast<int>(done); at < done + counts[i]; ++at) mask(at % size.height, at / size.height) = 255;
  }
  if (done != size.area()) refuse(size);
  return mask;
}

cv::Mat1b decode_brush(const std::vector<uchar>& packed, cv::Size size) {
  size_t position = 0;
  const auto bits = [&](uint64_t count) {
    if (position + count > 8 * packed.size()) refuse(size);
    uint64_t value = 0;
    for (; count > 0; --count, ++position) value = 2 * value + ((packed[position / 8] >> (7 - position % 8)) & 1U);
    return value;
  };
  const uint64_t total = bits(32);
  if (size.empty() || total != 4 * static_cast<uint64_t>(size.area())) refuse(size);
  const uint64_t value_bits = bits(5) + 1;
  std::array<uint64_t, 4> length_bits{};
  for (uint64_t& each : length_bits) each = bits(4) + 1;

  cv::Mat1b opacity(size, 0);
  for (uint64_t done = 0; done < total;) {
    const bool repeats = bits(1) == 1;
    const uint64_t end = std::min(total, done + 1 + bits(length_bits[bits(2)]));
    while (done < end) {
      const uint64_t until = repeats ? end : done + 1;
      std::fill(opacity.data + done / 4, opacity.data + until / 4, static_cast<uchar>(bits(value_bits)));
      done = until;
    }
  }
  double highest = 0;
  cv::minMaxIdx(opacity, nullptr, &highest);
  return opacity > highest / 2;
}

}  // namespace hairline
