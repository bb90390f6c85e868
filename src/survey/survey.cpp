#include "survey/survey.h"

#include <array>

namespace hairline {

std::string to_string(Status status) {
  constexpr std::array kNames = {"ok", "low-quality", "too-coarse", "skipped", "unreadable"};
  return kNames.at(static_cast<size_t>(status));
}

Surface SurveyPhoto::best_surface() const {
  if (on_face && on_face->metric()) return *on_face;
  return own_scale ? flat_surface(*own_scale) : pixel_surface();
}

void SurveyPhoto::mark(Status worse, std::string reason) {
  status = std::max(status, worse);
  reasons.push_back(std::move(reason));
}

Face& Survey::add_face(FaceKind kind, std::vector<size_t> members) {
  for (const size_t member : members) photos[member].face = faces.size();
  return faces.emplace_back(std::format("F{}", faces.size() + 1), kind, std::move(members));
}

}  // namespace hairline
