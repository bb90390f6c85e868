#include "pipeline/drawn_cracks.h"

#include <mutex>

#include "core/files.h"
#include "core/parallel.h"
#include "measure/snap.h"
#include "media/photo.h"
#include "report/pictures.h"
#include "survey/apply_review.h"

namespace hairline {

std::map<size_t, Sighting> measure_drawn_cracks(Survey& survey, const fs::path& assets) {
  if (!survey.review) return {};
  std::vector<Decision>& decisions = survey.review->decisions;
  std::vector<std::vector<size_t>> of_photo(survey.photos.size());
  for (size_t i = 0; i < decisions.size(); ++i) {
    if (const auto photo = decisions[i].action == Action::kDraw ? marked_photo(survey, decisions[i]) : std::nullopt)
      of_photo[*photo].push_back(i);
  }
  std::map<size_t, Sighting> drawn;
  std::mutex mutex;
  parallel_for(of_photo.size(), [&](size_t index) {
    if (of_photo[index].empty()) return;
    SurveyPhoto& photo = survey.photos[index];
    const cv::Mat3b pixels = read_photo(photo.file.path);
    std::string name = photo.key;
    for (const size_t i : of_photo[index]) {
      auto crack = measure_clicked(pixels, decisions[i].points());
      if (!crack) {
        decisions[i].failure = "it is under 10 pixels long";
        continue;
      }
      for (const cv::Point2f point : decisions[i].points()) name += std::format(" {} {}", point.x, point.y);
      photo.result.cracks.push_back(std::move(*crack));
      const std::scoped_lock lock(mutex);
      drawn[i] = {.photo = index, .index = photo.result.cracks.size() - 1};
    }
    photo.redrawn_key = fingerprint(name);
    photo.result.detail_tiles = write_pictures(assets, photo.redrawn_key, pixels, photo.result.cracks);
  });
  return drawn;
}

}  // namespace hairline
