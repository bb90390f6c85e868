#include "measure/dimensions.h"

#include <algorithm>
#include <complex>

#include "core/units.h"
#include "measure/profile.h"

namespace hairline {
namespace {

double length_of(const SampleLine& samples) {
  double sum = 0;
  for (const Sample& sample : samples) sum += sample.step;
  return sum;
}

/// The sample that half of the crack's length is narrower than.
Sample middle_sample(SampleLine samples, float Sample::* width) {
  std::ranges::stable_sort(samples, {}, width);
  double left = length_of(samples) / 2;
  for (const Sample& sample : samples) {
    left -= sample.step;
    if (left <= 0) return sample;
  }
  return samples.back();
}

}  // namespace

Dimensions dimensions_of(const std::vector<SampleLine>& lines) {
  constexpr double kLeastMeasuredShare = 0.2;
  Dimensions result{.widest = lines.at(0).at(lines[0].size() / 2)};
  SampleLine square;
  SampleLine measured;
  std::complex<double> doubled_heading;  // Doubling the angle makes a line and its reverse the same.
  for (const SampleLine& line : lines) {
    for (const Sample& sample : line) {
      result.length += sample.step;
      result.length_px += sample.step_px;
      doubled_heading += std::polar<double>(sample.step, -2 * sample.heading);
      if (sample.mask_width > 0) square.push_back(sample);
      if (sample.width > 0) measured.push_back(sample);
    }
  }
  result.orientation_deg = std::fmod(degrees(std::arg(doubled_heading) / 2) + 180, 180);
  result.oblique_share = 1 - length_of(square) / result.length;
  if (square.empty()) return result;
  if (measured.empty() || length_of(measured) < kLeastMeasuredShare * length_of(square)) {
    result.widest = middle_sample(square, &Sample::mask_width);
    result.width_max = result.widest.mask_width;
    return result;
  }
  const Sample typical = middle_sample(measured, &Sample::width);
  result.width = typical.width;
  result.width_px = typical.width / typical.unit;
  // Among the samples that share the highest sustained width, the one that shows that width itself.
  const Sample peak = std::ranges::max(
      measured, {}, [](const Sample& s) { return std::pair(s.sustained, -std::abs(s.width - s.sustained)); });
  result.widest = peak.sustained > typical.width ? peak : typical;
  const double width_max = result.width_max.emplace(std::max(peak.sustained, typical.width));
  const double unit = result.widest.unit;
  result.uncertainty =
      std::hypot(width_error_px(width_max / unit, result.widest.development) * unit, result.widest.spread);
  return result;
}

}  // namespace hairline
