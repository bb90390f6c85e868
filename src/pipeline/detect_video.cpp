#include "pipeline/detect_video.h"

#include <fstream>
#include <set>

#include "core/histogram.h"
#include "core/parallel.h"
#include "detect/shrunk.h"
#include "detect/tracker.h"
#include "imaging/draw.h"
#include "imaging/draw_tracks.h"
#include "media/photo.h"
#include "media/video_writer.h"
#include "pipeline/frame_feed.h"

namespace hairline {
namespace {

using Clock = std::chrono::steady_clock;

/// A frame on its way through the job.
struct Slot {
  VideoFrame frame;
  cv::Mat3b pixels;
  MotionView view;
  Detections found;
};

void join_tracks(Track& older, const Track& younger, int younger_id) {
  older.joined.push_back(younger_id);
  older.joined.insert(older.joined.end(), younger.joined.begin(), younger.joined.end());
  if (younger.best_length_px <= older.best_length_px) return;
  older.best_frame = younger.best_frame;
  older.best_length_px = younger.best_length_px;
}

void add_to_record(VideoRecord& video, const FrameRecord& frame) {
  if (video.frames++ == 0) video.size = frame.size;
  video.dropped = frame.index + 1 - video.frames;
  for (const auto& [id, into] : frame.joins) {
    join_tracks(video.tracks[into], video.tracks[id], id);
    video.tracks.erase(id);
  }
  std::map<int, double> lengths;
  for (size_t i = 0; i < frame.cracks.size(); ++i) lengths[frame.ids[i]] += length(frame.cracks[i]);
  for (const auto& [id, shown] : lengths) {
    Track& track = video.tracks[id];
    if (track.frames++ == 0) track.first_frame = frame.index;
    track.last_frame = frame.index;
    if (shown <= track.best_length_px) continue;
    track.best_frame = frame.index;
    track.best_length_px = shown;
  }
}

/// One video's files. Each is made with its first frame, and written as it grows, so that it can be followed.
class VideoOutputs {
 public:
  VideoOutputs(const fs::path& stem, const DetectOptions& options)
      : lines_file_(options.output / lines_name(stem)),
        overlay_file_(options.overlays ? options.output / "overlays" / (stem.string() + ".mp4") : ""),
        masks_(options.masks ? options.output / "masks" / stem : "") {
    fs::remove(lines_file_);  // An earlier run's would pass for this one's.
    if (!overlay_file_.empty()) fs::remove(overlay_file_);
    std::error_code missing;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(masks_, missing), {})) {
      if (file.filename() == mask_name(std::strtoul(file.stem().c_str(), nullptr, 10))) fs::remove(file);
    }
  }

  static std::string lines_name(const fs::path& stem) { return "videos/" + stem.string() + ".jsonl"; }

  /// Safe from several threads.
  void write_mask(const Slot& slot) const {
    if (!masks_.empty())
      write_image(masks_ / mask_name(slot.frame.index), draw_mask(slot.found.cracks, slot.pixels.size()));
  }

  void write_line(const std::string& line) {
    if (!lines_.is_open()) {
      fs::create_directories(lines_file_.parent_path());
      lines_.open(lines_file_, std::ios::binary);
    }
    if (!(lines_ << line << std::flush)) {
      throw Error("cannot write {}: {}", lines_file_, std::generic_category().message(errno));
    }
  }

  void write_overlay(cv::Mat3b& pixels, const FrameRecord& frame, double frame_rate) {
    if (overlay_file_.empty()) return;
    if (!overlay_) overlay_.emplace(overlay_file_, frame.size, frame_rate);
    draw_tracks(pixels, frame.cracks, frame.ids);
    overlay_->write(pixels, frame.time_s);
  }

  void finish() {
    if (overlay_) overlay_->finish();
  }

 private:
  static std::string mask_name(size_t index) { return std::format("{:06}.png", index); }

  fs::path lines_file_;
  fs::path overlay_file_;
  fs::path masks_;
  std::ofstream lines_;
  std::optional<VideoWriter> overlay_;
};

}  // namespace

std::pair<VideoRecord, VideoPace> detect_video(const PhotoFile& input, const fs::path& stem, const Model& model,
                                               const DetectOptions& options, const Progress& progress) {
  const bool live = is_live(input.path);
  VideoRecord record{.name = live ? public_name(input.path) : input.name, .lines = VideoOutputs::lines_name(stem)};
  VideoOutputs outputs(stem, options);
  CrackTracker tracker;
  Histogram latency_ms;
  const auto began = Clock::now();
  // A spare slot keeps a core from waiting for its turn, but a live frame would only grow stale in it.
  std::vector<Slot> slots(core_count() + (live ? 0 : 1));
  try {
    FrameFeed feed(input.path, options, progress);
    const auto fetch = [&](size_t i) {
      std::optional<VideoFrame> frame = feed.next();
      if (frame) slots[i].frame = std::move(*frame);
      return frame.has_value();
    };
    const auto detect = [&](size_t i) {
      Slot& slot = slots[i];
      slot.pixels = slot.frame.colour();
      slot.view = MotionView(slot.pixels);
      slot.found = detect_shrunk(model, slot.pixels, options.detector.size_px);
      outputs.write_mask(slot);
    };
    const auto track_and_write = [&](size_t i) {
      Slot slot = std::move(slots[i]);
      auto [ids, joins] = tracker.update(std::move(slot.view), slot.found.cracks);
      const FrameRecord frame{slot.frame.index,
                              slot.frame.time_s,
                              slot.pixels.size(),
                              std::move(slot.found.cracks),
                              std::move(slot.found.boxes),
                              std::move(ids),
                              std::move(joins)};
      outputs.write_line(frame_line(frame, model.info.classes));
      latency_ms.add(std::chrono::duration<double, std::milli>(Clock::now() - slot.frame.received).count());
      add_to_record(record, frame);
      outputs.write_overlay(slot.pixels, frame, feed.frame_rate());
    };
    parallel_stream(slots.size(), fetch, detect, track_and_write);
    record.problem = feed.problem();
    record.reconnections = feed.reconnections();
  } catch (const UnreadablePhoto& error) {
    record.problem = error.what();
  }
  outputs.finish();
  const double seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return {record,
          {.name = record.name,
           .frames = record.frames,
           .dropped = record.dropped,
           .frames_per_s = static_cast<double>(record.frames) / seconds,
           .median_latency_ms = latency_ms.quantile(0.5),
           .p99_latency_ms = latency_ms.quantile(0.99)}};
}

}  // namespace hairline
