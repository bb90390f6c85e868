#include "synth/paths.h"

namespace hairline {

std::vector<float> drift(size_t count, float span, Random& random) {
  span = std::max(span, 1.F);
  std::vector<float> values(count);
  float from = random.normal();
  float to = random.normal();
  float t = random.uniform();
  for (float& value : values) {
    value = from + (to - from) * t * t * (3 - 2 * t);
    t += 1 / span;
    if (t < 1) continue;
    t -= 1;
    from = to;
    to = random.normal();
  }
  return values;
}

Polyline jagged_path(cv::Point2f from, cv::Point2f to, float step, float roughness, Random& random) {
  const float grain = step * random.log_uniform(4, 30);  // Beyond the size of its stones, a crack keeps its heading.
  Polyline path{from, to};
  auto piece = static_cast<float>(cv::norm(to - from));
  while (piece > 1.3F * step) {
    const float sway = roughness * std::min(1.F, std::pow(grain / piece, 0.35F));
    Polyline finer{from};
    for (size_t i = 1; i < path.size(); ++i) {
      const cv::Point2f along = path[i] - path[i - 1];
      const cv::Point2f split = path[i - 1] + along * random.uniform(0.4F, 0.6F);
      finer.push_back(split + perpendicular(along) * random.normal(sway));
      finer.push_back(path[i]);
    }
    path = std::move(finer);
    piece /= 2;
  }
  return path;
}

Polyline smooth_path(cv::Point2f from, float angle, float length, float step, float bend, Random& random) {
  Polyline path{from};
  for (const float turn : drift(cvCeil(length / step), random.uniform(25, 120) / step, random)) {
    angle += turn * bend * step;
    path.push_back(path.back() + heading(angle) * step);
  }
  return path;
}

Polyline straight_path(cv::Point2f centre, float angle, float length, float step, float wobble, Random& random) {
  const cv::Point2f along = heading(angle);
  Polyline path;
  float position = -length / 2;
  for (const float sideways : drift(cvCeil(length / step) + 1, random.log_uniform(1, 12), random)) {
    path.push_back(centre + along * position + perpendicular(along) * (sideways * wobble));
    position += step;
  }
  return path;
}

cv::Point2f random_point(cv::Size size, Random& random, float margin) {
  const cv::Size2f extent = size;
  return {random.uniform(-margin, extent.width + margin), random.uniform(-margin, extent.height + margin)};
}

}  // namespace hairline
