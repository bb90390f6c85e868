#include "labels/run_lengths.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "labels/outlines.h"

namespace hairline {
namespace {

[[noreturn]] void refuse(cv::Size size) {
  throw Error("its run lengths do not make a mask of {} x {}", size.width, size.height);
}

/// Pixels that follow each other along the rows.
struct Run {
  int first;
  int end;
  uchar opacity = 255;
};

/// The pixels of some runs, cut to their box.
struct Patch {
  cv::Mat1b mask;
  cv::Point origin;
};

Patch paint(const std::vector<Run>& runs, int row_length) {
  constexpr int kMaxMegapixels = 250;
  cv::Rect box;
  for (const Run& run : runs) {
    const int top = run.first / row_length;
    const int rows = (run.end - 1) / row_length - top + 1;
    box |=
        rows > 1 ? cv::Rect(0, top, row_length, rows) : cv::Rect(run.first % row_length, top, run.end - run.first, 1);
  }
  if (box.area() > kMaxMegapixels * 1'000'000)
    throw Error("its mask spans more than the limit of {} megapixels", kMaxMegapixels);
  cv::Mat1b mask(box.size(), 0);
  for (const Run& run : runs) {
    std::fill_n(&mask(cv::Point(run.first % row_length, run.first / row_length) - box.tl()), run.end - run.first, 255);
  }
  return {mask, box.tl()};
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

std::vector<Outline> trace_coco_runs(const std::vector<int64_t>& counts, cv::Size size) {
  if (size.empty()) refuse(size);
  std::vector<Run> runs;
  int done = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] < 0 || counts[i] > size.area() - done) refuse(size);
    const Run run{done, done + static_cast<int>(counts[i])};
    if (i % 2 == 1 && run.end > run.first) runs.push_back(run);
    done = run.end;
  }
  if (done != size.area()) refuse(size);
  if (runs.empty()) return {};
  const auto [columns, origin] = paint(runs, size.height);
  return trace_outlines(columns.t(), {origin.y, origin.x});
}

std::vector<Outline> trace_brush(const std::vector<uchar>& packed, cv::Size size) {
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

  std::vector<Run> runs;
  for (uint64_t done = 0; done < total;) {
    const bool repeats = bits(1) == 1;
    const uint64_t end = std::min(total, done + 1 + bits(length_bits[bits(2)]));
    while (done < end) {
      const uint64_t until = repeats ? end : done + 1;
      // The pixels whose fourth value is among these.
      const Run run{static_cast<int>(done / 4), static_cast<int>(until / 4), static_cast<uchar>(bits(value_bits))};
      if (run.opacity > 0 && run.end > run.first) runs.push_back(run);
      done = until;
    }
  }
  if (runs.empty()) return {};
  const int highest = std::ranges::max(runs, {}, &Run::opacity).opacity;
  std::erase_if(runs, [&](const Run& run) { return 2 * run.opacity <= highest; });
  const auto [mask, origin] = paint(runs, size.width);
  return trace_outlines(mask, origin);
}

}  // namespace hairline
