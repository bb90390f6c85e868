#include "report/detections.h"

#include <format>

#include "core/json.h"
#include "core/text.h"

namespace hairline {
namespace {

constexpr int kFormatVersion = 1;

Json crack_json(const Crack& crack, size_t id, cv::Size size) {
  Json branches = Json::array();
  for (const Branch& branch : crack.branches) branches.push_back(polyline_json(branch.points));
  const cv::Rect box = bounds(crack, size);
  Json entry = {{"id", id},
                {"confidence", rounded(crack.confidence, 3)},
                {"box", {box.x, box.y, box.width, box.height}},
                {"length_px", rounded(length(crack), 1)}};
  entry["branches"] = std::move(branches);
  return entry;
}

Json boxes_json(const std::vector<Box>& boxes, const std::vector<std::string>& classes) {
  Json objects = Json::array();
  for (const auto& [rect, label, confidence] : boxes) {
    objects.push_back(
        {{"class", classes.at(label)},
         {"confidence", rounded(confidence, 3)},
         {"box", {rounded(rect.x, 1), rounded(rect.y, 1), rounded(rect.width, 1), rounded(rect.height, 1)}}});
  }
  return objects;
}

}  // namespace

std::string detection_entry(const std::string& photo, cv::Size size, const std::vector<Crack>& cracks,
                            const std::vector<Box>& boxes, const std::vector<std::string>& classes) {
  Json list = Json::array();
  for (const Crack& crack : cracks) list.push_back(crack_json(crack, list.size() + 1, size));
  return to_text({{"photo", photo},
                  {"status", "ok"},
                  {"width", size.width},
                  {"height", size.height},
                  {"cracks", std::move(list)},
                  {"boxes", boxes_json(boxes, classes)}});
}

std::string unreadable_entry(const std::string& photo, const std::string& reason) {
  return to_text({{"photo", photo}, {"status", "unreadable"}, {"reason", reason}});
}

std::string video_entry(const VideoRecord& video) {
  Json entry = {{"video", video.name},
                {"status", video.problem.empty() ? "ok"
                           : video.frames > 0    ? "partial"
                                                 : "unreadable"}};
  if (!video.problem.empty()) entry["reason"] = video.problem;
  if (video.frames == 0) return to_text(entry);
  entry.update({{"width", video.size.width},
                {"height", video.size.height},
                {"frames", video.frames},
                {"dropped", video.dropped},
                {"reconnections", video.reconnections},
                {"lines", video.lines},
                {"cracks", Json::array()}});
  for (const auto& [id, track] : video.tracks) {
    entry["cracks"].push_back({{"id", id},
                               {"joined", track.joined},
                               {"first_frame", track.first_frame},
                               {"last_frame", track.last_frame},
                               {"frames", track.frames},
                               {"best_frame", track.best_frame},
                               {"best_length_px", rounded(track.best_length_px, 1)}});
  }
  return to_text(entry);
}

std::string detections_json(const std::string& model, const std::vector<std::string>& photos,
                            const std::vector<std::string>& videos) {
  return std::format("{{\"format_version\":{},\"model\":{},\"photos\":[\n{}\n],\"videos\":[\n{}\n]}}\n", kFormatVersion,
                     to_text(model), join(photos, ",\n"), join(videos, ",\n"));
}

std::string frame_line(const FrameRecord& frame, const std::vector<std::string>& classes) {
  Json line = {{"format_version", kFormatVersion},
               {"frame", frame.index},
               {"time_s", rounded(frame.time_s, 3)},
               {"width", frame.size.width},
               {"height", frame.size.height},
               {"joins", frame.joins},
               {"cracks", Json::array()},
               {"boxes", boxes_json(frame.boxes, classes)}};
  for (size_t i = 0; i < frame.cracks.size(); ++i) {
    line["cracks"].push_back(crack_json(frame.cracks[i], frame.ids[i], frame.size));
  }
  return to_text(line) + '\n';
}

}  // namespace hairline
