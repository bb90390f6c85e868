#include "pipeline/detect_job.h"

#include <atomic>

#include "core/files.h"
#include "core/parallel.h"
#include "detect/detector.h"
#include "imaging/draw.h"
#include "media/photo.h"
#include "media/photo_files.h"
#include "pipeline/models.h"
#include "report/detections.h"

namespace hairline {

DetectSummary detect(const DetectOptions& options, const Progress& progress) {
  const std::vector<PhotoFile> files = find_photos(options.inputs);
  const Model model = load_model(options.model);
  std::vector<std::string> subfolders;
  if (options.masks) subfolders.emplace_back("masks");
  if (options.overlays) subfolders.emplace_back("overlays");
  const FolderLock lock(options.output, subfolders);
  const std::vector<fs::path> mask_names = companion_names(files, ".png");
  const std::vector<fs::path> overlay_names = companion_names(files, ".jpg");

  std::vector<std::string> entries(files.size());
  std::vector<std::string> unreadable(files.size());
  std::atomic<size_t> crack_count = 0;
  parallel_for(files.size(), "Detecting", progress, [&](size_t i) {
    const fs::path mask = options.output / "masks" / mask_names[i];
    const fs::path overlay = options.output / "overlays" / overlay_names[i];
    try {
      const cv::Mat3b photo = decode_photo(read_photo_bytes(files[i].path));
      const std::vector<Crack> cracks = detect_cracks(model, photo);
      if (options.masks) write_image(mask, draw_mask(cracks, photo.size()));
      if (options.overlays) write_image(overlay, draw_overlay(photo, cracks));
      entries[i] = detection_entry(files[i].name, photo.size(), cracks);
      crack_count += cracks.size();
    } catch (const UnreadablePhoto& error) {
      if (options.masks) fs::remove(mask);  // An earlier run's pictures would pass for this photo's.
      if (options.overlays) fs::remove(overlay);
      entries[i] = unreadable_entry(files[i].name, error.what());
      unreadable[i] = std::format("{}: {}", files[i].path.string(), error.what());
    }
  });
  write_file(options.output / "detections.json", detections_json(model.name, entries));
  std::erase(unreadable, "");
  return {.photos = files.size() - unreadable.size(), .cracks = crack_count, .unreadable = unreadable};
}

}  // namespace hairline
