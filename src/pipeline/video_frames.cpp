#include "pipeline/video_frames.h"

#include <algorithm>
#include <fstream>
#include <opencv2/imgcodecs.hpp>

#include "core/files.h"
#include "core/parallel.h"
#include "core/text.h"
#include "imaging/frame_picker.h"
#include "media/exif_writer.h"
#include "media/srt.h"
#include "media/video_reader.h"
#include "pipeline/saved_results.h"

namespace hairline {
namespace {

/// A folder of frames is complete once it holds this file: what was wrong with the video, then each frame's name.
constexpr const char* kListName = ".frames";

/// In pieces, since a video may be larger than the memory.
std::string fingerprint_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UnreadablePhoto("cannot be opened: {}", std::generic_category().message(errno));
  std::string piece(1U << 20U, '\0');
  std::string so_far;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    so_far += fingerprint({piece.data(), static_cast<size_t>(file.gcount())});
    so_far = fingerprint(so_far);
  }
  return so_far;
}

/// The frame as a photo. The quality is so high that a width measured on it is the frame's own.
std::string as_jpeg(const VideoFrame& frame, const std::vector<Telemetry>& telemetry) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", frame.colour(), bytes, {cv::IMWRITE_JPEG_QUALITY, 98});
  Metadata metadata = metadata_at(telemetry, frame.time_s);
  if (metadata.focal_35mm) metadata.make = "DJI";
  metadata.recorded_size = frame.size();
  return with_exif({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, metadata);
}

void pick_frames(const fs::path& video, const std::vector<Telemetry>& telemetry, double overlap, const fs::path& folder,
                 const Progress& progress) {
  struct Slot {
    VideoFrame frame;
    MotionView view;
    double sharpness = 0;
  };
  VideoReader reader(video, {.threads = core_count()});
  std::string names;
  FramePicker picker(overlap, [&](const std::any& picked) {
    const auto& frame = std::any_cast<const VideoFrame&>(picked);
    const std::string name = std::format("{:06}.jpg", frame.index);
    write_file(folder / name, as_jpeg(frame, telemetry));
    names += name + '\n';
  });
  const size_t expected = reader.expected_frames();
  std::vector<Slot> slots(core_count() + 1);
  const auto fetch = [&](size_t i) {
    std::optional<VideoFrame> frame = reader.next();
    if (!frame) return false;
    progress("Picking frames", frame->index, std::max(expected, frame->index + 1));
    slots[i].frame = std::move(*frame);
    return true;
  };
  const auto look = [&](size_t i) {
    const cv::Mat1b luma = slots[i].frame.luma();
    slots[i].view = MotionView(luma);
    slots[i].sharpness = frame_sharpness(luma);
  };
  parallel_stream(slots.size(), fetch, look, [&](size_t i) {
    picker.add(std::move(slots[i].frame), std::move(slots[i].view), slots[i].sharpness);
  });
  picker.finish();
  write_file(folder / kListName, reader.damage() + '\n' + names);
}

struct PickedFrames {
  std::string damage;
  std::vector<std::string> names;
};

std::optional<PickedFrames> read_picked(const fs::path& folder) {
  std::ifstream list(folder / kListName);
  PickedFrames picked;
  if (!std::getline(list, picked.damage)) return std::nullopt;
  for (std::string name; std::getline(list, name); picked.names.push_back(name)) {
    if (!fs::exists(folder / name)) return std::nullopt;
  }
  return picked;
}

/// Appends the video's frames to `photos`, and returns what was wrong with it. Frames are kept for the next run, in a
/// folder whose name covers all that they depend on.
std::string add_frames(const SurveyPhoto& video, const FrameOptions& options, const fs::path& output,
                       const Progress& progress, std::vector<SurveyPhoto>& photos) {
  const fs::path& path = video.file.path;
  const std::vector<Telemetry> telemetry = read_telemetry(path);
  const std::string key = fingerprint(std::format("{} {} {} {} {}", HAIRLINE_VERSION, kAlgorithmVersion,
                                                  options.overlap, fingerprint_of_file(path),
                                                  telemetry.empty() ? "" : fingerprint_of_file(srt_beside(path))));
  const fs::path folder = output / "frames" / key;
  if (!read_picked(folder)) pick_frames(path, telemetry, options.overlap, folder, progress);
  const PickedFrames picked = read_picked(folder).value();
  for (const std::string& name : picked.names) {
    photos.push_back({.file = {folder / name, video.file.name + "/" + name}, .element = video.element});
  }
  return picked.damage;
}

/// A camera's card holds both, at different sizes of pixel, so that one scale would be wrong for one of them.
bool only_lies_among_photos(const SurveyPhoto& video, const Survey& survey, const std::vector<fs::path>& inputs) {
  const auto is_it = [&](const fs::path& input) {
    std::error_code unreadable;
    return fs::equivalent(input, video.file.path, unreadable);
  };
  return std::ranges::none_of(inputs, is_it) && std::ranges::any_of(survey.photos, [&](const SurveyPhoto& photo) {
           return photo.element == video.element && !is_video(photo.file.path);
         });
}

}  // namespace

void add_frame_options(OptionList& list, FrameOptions& options) {
  list.overlap(options.overlap, "How much the frames that are picked from a video share");
}

void take_video_frames(Survey& survey, const std::vector<fs::path>& inputs, const FrameOptions& options,
                       const fs::path& output, const Progress& progress) {
  constexpr double kLeastOverlap = 0.3;
  std::vector<SurveyPhoto> photos;
  for (SurveyPhoto photo : survey.photos) {
    if (is_video(photo.file.path) && only_lies_among_photos(photo, survey, inputs)) {
      photo.mark(Status::kSkipped, "a video among photos; give its path as an input to inspect it too");
    } else if (is_video(photo.file.path)) {
      if (options.overlap < kLeastOverlap) throw UsageError("frames need an overlap of 30 % or more to be merged");
      try {
        const std::string damage = add_frames(photo, options, output, progress, photos);
        if (damage.empty()) continue;
        photo.mark(Status::kUnreadable, damage);
      } catch (const UnreadablePhoto& error) {
        photo.mark(Status::kUnreadable, error.what());
      }
    }
    photos.push_back(std::move(photo));
  }
  survey.photos = std::move(photos);
}

void remove_unused_frames(const Survey& survey, const fs::path& output) {
  if (!is_output_folder(output / "frames")) return;
  std::set<fs::path> used;
  for (const SurveyPhoto& photo : survey.photos) used.insert(fs::weakly_canonical(photo.file.path.parent_path()));
  std::error_code missing;
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(output / "frames", missing), {})) {
    const std::string name = folder.filename().string();
    const bool ours =
        name.size() == fingerprint("").size() && name.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (ours && !used.contains(fs::weakly_canonical(folder))) fs::remove_all(folder);
  }
}

}  // namespace hairline
