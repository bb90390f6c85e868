#include "pipeline/bench_job.h"

#include <chrono>

#include "core/files.h"
#include "core/parallel.h"
#include "detect/box_detector.h"
#include "detect/detector.h"
#include "imaging/features.h"
#include "measure/quality.h"
#include "measure/stations.h"
#include "media/photo.h"
#include "media/photo_files.h"
#include "pipeline/simulate_job.h"
#include "report/pictures.h"

namespace hairline {
namespace {

double best_ms(const std::function<void()>& work) {
  double best = INFINITY;
  for (int round = 0; round < 3; ++round) {
    const auto began = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  return best;
}

std::vector<StageTime> time_stages(const Model& model, const std::string& bytes, const fs::path& scratch) {
  cv::Mat3b photo;
  std::vector<Crack> cracks;
  std::vector<MeasuredCrack> measured;
  const double decoding = best_ms([&] { photo = decode_photo(bytes); });
  const double network = best_ms([&] {
    if (model.info.head == Head::kDense) {
      predict_map(model, photo);
    } else {
      find_boxes(model, photo, model.info.boxes.confidence);
    }
  });
  const double detecting = best_ms([&] { cracks = detect_cracks(model, photo); });
  const Pyramid pyramid(photo);  // The later stages find its copies made, as they do in a survey.
  return {{"decoding", decoding},
          {"the network", network},
          {"wide cracks and tracing", std::max(0., detecting - network)},
          {"photo quality", best_ms([&] { assess_quality(photo); })},
          {"measuring widths", best_ms([&] { measured = measure_cracks(photo, cracks, false); })},
          {"features for merging", best_ms([&] { find_features(pyramid); })},
          {"the report's pictures", best_ms([&] { write_pictures(scratch, "photo", pyramid, measured); })}};
}

}  // namespace

BenchResult bench(const Model& model, const std::vector<fs::path>& photos, const Progress& progress) {
  constexpr size_t kMostPhotos = 8;
  const Scratch scratch;
  if (photos.empty()) simulate({.output = scratch / "wall", .photos = {1, 1}, .pixels = {4000, 3000}}, progress);
  std::vector<PhotoFile> files = find_photos(photos.empty() ? std::vector{scratch / "wall/photos"} : photos);
  files.resize(std::min(files.size(), kMostPhotos));
  const auto count = static_cast<double>(files.size());
  BenchResult result;
  for (size_t i = 0; i < files.size(); ++i) {
    progress("Timing", i, files.size());
    result.megapixels += static_cast<double>(read_photo(files[i].path).total()) / 1e6 / count;
    const std::string bytes = read_photo_bytes(files[i].path);
    run_job(1, [&] {
      const std::vector<StageTime> stages = time_stages(model, bytes, scratch / "");
      result.stages.resize(stages.size());
      for (size_t s = 0; s < stages.size(); ++s) {
        result.stages[s] = {stages[s].name, result.stages[s].milliseconds + stages[s].milliseconds / count};
      }
    });
    const int copies = 2 * core_count();
    result.detect_ms +=
        best_ms([&] { parallel_for(copies, [&](size_t) { detect_cracks(model, decode_photo(bytes)); }); }) / copies /
        count;
  }
  progress("Timing", files.size(), files.size());
  return result;
}

}  // namespace hairline
