#include "survey/shots.h"

#include <chrono>
#include <sstream>

#include "core/text.h"

namespace hairline {
namespace {

/// DJI_0001_W.JPG and DJI_0001_Z.JPG, or _WIDE and _ZOOM.
bool named_as_shot(const SurveyPhoto& wide, const SurveyPhoto& zoom) {
  const auto stem = [](const SurveyPhoto& photo) {
    return lower_case(fs::path(photo.file.name).replace_extension().string());
  };
  const std::string name = stem(wide);
  const std::string shot = name.substr(0, name.rfind('_'));
  return (name == shot + "_w" && stem(zoom) == shot + "_z") || (name == shot + "_wide" && stem(zoom) == shot + "_zoom");
}

bool taken_together(const SurveyPhoto& a, const SurveyPhoto& b) {
  const auto read = [](const SurveyPhoto& photo, std::chrono::sys_seconds& time) {
    return static_cast<bool>(std::istringstream(photo.metadata.taken) >> std::chrono::parse("%Y:%m:%d %T", time));
  };
  std::chrono::sys_seconds first;
  std::chrono::sys_seconds second;
  return read(a, first) && read(b, second) && std::chrono::abs(first - second).count() <= 1;
}

std::optional<double> magnification(const SurveyPhoto& wide, const SurveyPhoto& zoom) {
  const auto narrowness = [](const Camera& camera) {
    return camera.focal.x / std::max(camera.size.width, camera.size.height);
  };
  return wide.camera && zoom.camera ? std::optional(narrowness(*zoom.camera) / narrowness(*wide.camera)) : std::nullopt;
}

}  // namespace

std::vector<Shot> find_shots(const Survey& survey) {
  constexpr size_t kNearInName = 3;  // Other frames of the shot may lie between.
  constexpr double kLeastMagnification = 1.4;
  std::vector<Shot> shots;
  for (size_t w = 0; w < survey.photos.size(); ++w) {
    for (size_t z = w - std::min(w, kNearInName); z <= std::min(w + kNearInName, survey.photos.size() - 1); ++z) {
      const SurveyPhoto& wide = survey.photos[w];
      const SurveyPhoto& zoom = survey.photos[z];
      if (!wide.inspected() || !zoom.inspected() || wide.element != zoom.element) continue;
      const std::optional<double> times = magnification(wide, zoom);
      if (named_as_shot(wide, zoom) || (times >= kLeastMagnification && taken_together(wide, zoom)))
        shots.push_back({.wide = w, .zoom = z, .magnification = times});
    }
  }
  return shots;
}

}  // namespace hairline
