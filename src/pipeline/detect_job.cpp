#include "pipeline/detect_job.h"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/files.h"
#include "core/parallel.h"
#include "core/units.h"
#include "detect/shrunk.h"
#include "imaging/draw.h"
#include "media/photo.h"
#include "pipeline/detect_video.h"
#include "pipeline/models.h"

namespace hairline {
namespace {

/// What a live source showed cannot be had again, so each run's files are named by when it began.
PhotoFile live_input(const std::string& input) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return {input, std::format("live-{:%Y%m%dT%H%M%S}Z.mp4", now)};
}

std::vector<PhotoFile> find_inputs(const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (is_live(input) && inputs.size() > 1) throw UsageError("{} never ends, so give it alone", public_name(input));
    if (is_live(input)) return {live_input(input)};
  }
  return find_photos_and_videos(inputs);
}

/// Returns each photo's entry.
std::vector<std::string> detect_photos(const std::vector<PhotoFile>& files, const Model& model,
                                       const DetectOptions& options, const Progress& progress, DetectSummary& summary) {
  if (files.empty()) return {};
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
      const auto [cracks, boxes] = detect_shrunk(model, photo, options.detector.size_px);
      if (options.masks) write_image(mask, draw_mask(cracks, photo.size()));
      if (options.overlays) write_image(overlay, draw_boxes(draw_overlay(photo, cracks), boxes, model.info.classes));
      entries[i] = detection_entry(files[i].name, photo.size(), cracks, boxes, model.info.classes);
      crack_count += cracks.size();
    } catch (const UnreadablePhoto& error) {
      if (options.masks) fs::remove(mask);  // An earlier run's pictures would pass for this photo's.
      if (options.overlays) fs::remove(overlay);
      entries[i] = unreadable_entry(files[i].name, error.what());
      unreadable[i] = std::format("{}: {}", files[i].path.string(), error.what());
    }
  });
  std::erase(unreadable, "");
  summary = {.photos = files.size() - unreadable.size(), .cracks = crack_count, .unreadable = unreadable};
  return entries;
}

std::vector<std::string> detect_videos(const std::vector<PhotoFile>& files, const Model& model,
                                       const DetectOptions& options, const Progress& progress, DetectSummary& summary) {
  const std::vector<fs::path> stems = companion_names(files, "");
  std::vector<std::string> entries;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto [record, pace] = detect_video(files[i], stems[i], model, options, progress);
    entries.push_back(video_entry(record));
    summary.cracks += record.tracks.size();
    if (record.frames > 0) summary.videos.push_back(pace);
    if (!record.problem.empty()) summary.unreadable.push_back(public_name(files[i].path) + ": " + record.problem);
  }
  return entries;
}

}  // namespace

OptionList options_of(DetectorOptions& options) {
  OptionList list;
  add_model_options(list, options.model, options.device);
  return list.integer("size", options.size_px, 32, 100'000,
                      "Shrink pictures to this longer side first: faster, but the thinnest cracks are lost");
}

OptionList options_of(DetectOptions& options) {
  return options_of(options.detector)
      .flag("overlays", options.overlays, "Also write each photo and video with its cracks drawn on, to overlays/")
      .flag("masks", options.masks, "Also write the crack mask of each photo and frame, to masks/")
      .number("seconds", options.seconds, 0.001, 1e9, "Stop after this much of each video or live source")
      .number("reconnect", options.reconnect_s, 0, 1e9, "Seconds to go on trying a live source that is lost")
      .add({"capture", "WxH", "The frame size to ask a camera for",
            [&options](const std::string& text) {
              const cv::Size size = parse_grid(text, 16, 16'384);
              options.camera.size = std::format("{}x{}", size.width, size.height);
            }})
      .text("capture-format", options.camera.format, "The format to ask a camera for, such as mjpeg or yuyv422");
}

DetectSummary detect(const DetectOptions& options, const Progress& progress) {
  std::vector<PhotoFile> photos;
  std::vector<PhotoFile> videos;
  const std::vector<PhotoFile> files = find_inputs(options.inputs);
  for (const PhotoFile& file : files) (is_video(file.name) ? videos : photos).push_back(file);
  const Model model = load_model(options.detector.model, options.detector.device);
  std::vector<std::string> subfolders;
  if (options.masks) subfolders.emplace_back("masks");
  if (options.overlays) subfolders.emplace_back("overlays");
  if (!videos.empty()) subfolders.emplace_back("videos");
  refuse_inputs_inside(files, options.output, subfolders);
  const FolderLock lock(options.output, subfolders);

  DetectSummary summary;
  const std::vector<std::string> photo_entries = detect_photos(photos, model, options, progress, summary);
  const std::vector<std::string> video_entries = detect_videos(videos, model, options, progress, summary);
  write_file(options.output / "detections.json", detections_json(model.name, photo_entries, video_entries));
  return summary;
}

}  // namespace hairline
