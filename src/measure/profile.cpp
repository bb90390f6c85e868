#include "measure/profile.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "measure/ramp.h"

namespace hairline {
namespace {

/// A constant's value for a camera's JPEG, set against real profiles and a printed gauge, and for a flat photo.
struct ByFlatness {
  float finished;
  float flat;
  float operator()(float flatness) const { return std::lerp(finished, flat, flatness); }
};

constexpr ByFlatness kGamma{1.15F, 2.2F};       // A camera's finish leaves a dip's greys nearly in proportion to light.
constexpr ByFlatness kEdge{0.53F, 0.5F};        // The height of an edge in a dip.
constexpr ByFlatness kThinFloor{0.1F, 0.065F};  // How light a crack's inside is taken to be where it cannot be seen.

constexpr float kRim = 0.88F;      // The height in a dip up to which its area is summed; above it is mostly grain.
constexpr float kRimGain = 1.13F;  // Makes up for the area above the rim.

struct Span {
  float left;
  float right;
  [[nodiscard]] float size() const { return right - left; }
};

/// Where the profile first rises to `level` on each side of sample `start`, or its ends.
Span crossings(const std::vector<float>& values, int start, float level) {
  const auto walk = [&](int step) {
    int i = start;
    while (i + step >= 0 && i + step < std::ssize(values) && values[i + step] < level) i += step;
    if (i + step < 0 || i + step >= std::ssize(values) || values[i] >= level) return static_cast<float>(i);
    return static_cast<float>(i) + static_cast<float>(step) * (level - values[i]) / (values[i + step] - values[i]);
  };
  return {.left = walk(-1), .right = walk(1)};
}

/// The samples from `first` to `last`, cut to the profile but never empty.
std::vector<float> part(const std::vector<float>& values, float first, float last) {
  const auto index = [&](float position) {
    return std::clamp<std::ptrdiff_t>(std::lround(position), 0, std::ssize(values) - 1);
  };
  return {values.begin() + index(first), values.begin() + std::max(index(first), index(last)) + 1};
}

float area_below(const std::vector<float>& values, Span span, float level) {
  const auto depth = [&](float position) {
    const auto i = std::min(static_cast<size_t>(position), values.size() - 2);
    return level - std::lerp(values[i], values[i + 1], position - static_cast<float>(i));
  };
  float area = 0;
  for (float from = span.left; from < span.right;) {
    const float to = std::min(std::floor(from) + 1, span.right);
    area += (depth(from) + depth(to)) / 2 * (to - from);
    from = to;
  }
  return area;
}

/// The profile as a share of the concrete right beside the dip, each side against its own. Empty where the dip is lost
/// in that concrete's grain.
std::vector<float> against_concrete(const std::vector<float>& grey, int bottom, float radius, float gamma) {
  const float middle = static_cast<float>(grey.size()) / 2;
  const float rough_level =
      std::min(median(part(grey, 0, middle - radius - 2)), median(part(grey, middle + radius + 2, 2 * middle)));
  if (rough_level <= grey[bottom]) return {};
  const Span dip = crossings(grey, bottom, (rough_level + grey[bottom]) / 2);
  const float gap = 2 + 0.15F * dip.size();
  const float reach = gap + 7 + dip.size() / 2;
  const std::vector<float> before = part(grey, dip.left - reach, dip.left - gap);
  const std::vector<float> after = part(grey, dip.right + gap, dip.right + reach);
  const Span level{.left = median(before), .right = median(after)};

  // Beside a hole or a deep shadow, what is dark is not the crack.
  if (std::min(level.left, level.right) < 0.6F * std::max(level.left, level.right)) return {};

  std::vector<float> grain;
  grain.reserve(before.size() + after.size());
  for (const float value : before) grain.push_back(std::abs(value - level.left));
  for (const float value : after) grain.push_back(std::abs(value - level.right));
  if (std::min(level.left, level.right) - grey[bottom] < std::max(3.F, 2 * median(grain))) return {};

  std::vector<float> shares;
  for (const float value : grey) {
    const float across = ramp(static_cast<float>(shares.size()), dip.left - 1, dip.right + 1);
    shares.push_back(std::pow(value / std::lerp(level.left, level.right, across), gamma));
  }
  return shares;
}

}  // namespace

std::optional<float> dip_width(const std::vector<float>& grey, float radius, float flatness) {
  const auto middle = std::ssize(grey) / 2;
  const auto search = std::min(static_cast<std::ptrdiff_t>(radius + 1.5F), middle - 2);
  const auto bottom = static_cast<int>(
      std::min_element(grey.begin() + middle - search, grey.begin() + middle + search + 1) - grey.begin());
  const std::vector<float> shares = against_concrete(grey, bottom, radius, kGamma(flatness));
  if (shares.empty()) return std::nullopt;

  float floor = shares[bottom];
  const auto at = [&](float height) { return crossings(shares, bottom, std::lerp(floor, 1.F, height)); };
  if (const Span half = at(0.5F); half.size() > 5) {
    floor = std::max(floor, median(part(shares, half.left + half.size() / 4, half.right - half.size() / 4)));
  }
  const Span half = at(0.5F);
  const Span low = at(0.25F);
  const Span high = at(0.75F);
  // The sharper side shows the blur. What the other has beyond it is a chipped edge, a stain or a shadow.
  const auto [sharp, slow] = std::minmax({low.left - high.left, high.right - low.right});
  if (sharp <= 0) return std::nullopt;
  const float lopsided = ramp(slow / sharp, 1.4F, 2.4F);
  const float between_edges =
      std::max(at(0.18F).size(), at(kEdge(flatness)).size() - 1.25F * lopsided * (slow - sharp));

  const float rim = std::lerp(floor, 1.F, kRim);
  Span flanks = at(kRim);
  flanks = {.left = std::max(flanks.left, half.left - 3 * sharp - 1),
            .right = std::min(flanks.right, half.right + 3 * sharp + 1)};
  const float by_area = kRimGain * (1 - 0.16F * lopsided) * area_below(shares, flanks, rim) /
                        (rim - std::min(floor, kThinFloor(flatness)));

  // A blurred line is under three times as wide as its flank; a flat floor makes it more.
  // A broad dip that is barely darker than the concrete is a stain around the crack, not its floor.
  const float resolved =
      ramp(half.size() / sharp, 3.2F, 7) * ramp(half.size(), 2.5F, 4) * ramp(1 - floor, 0.18F, 0.33F);
  return std::lerp(std::min(by_area, between_edges), between_edges, resolved);
}

double width_error_px(double width_px, const Development& development) {
  const double method = std::min(0.18 + 0.33 * width_px, 0.85 + 0.1 * width_px);
  // A thin dip reads 87 % wider as flat than as finished. Once its edges show, they hold the two readings together.
  const double flat_less_finished =
      std::min({0.87 * width_px / (1 + 0.87 * development.flatness), 1.3, 5.5 / width_px});
  return std::hypot(method, development.doubt * flat_less_finished);
}

}  // namespace hairline
