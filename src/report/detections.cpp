#include "report/detections.h"

#include <format>

#include "core/json.h"
#include "core/text.h"

namespace hairline {

std::string detection_entry(const std::string& photo, cv::Size size, const std::vector<Crack>& cracks) {
  Json list = Json::array();
  for (const Crack& crack : cracks) {
    Json branches = Json::array();
    for (const Branch& branch : crack.branches) branches.push_back(polyline_json(branch.points));
    const cv::Rect box = bounds(crack, size);
    list.push_back({{"id", list.size() + 1},
                    {"confidence", rounded(crack.confidence, 3)},
                    {"box", {box.x, box.y, box.width, box.height}},
                    {"length_px", rounded(length(crack), 1)},
                    {"branches", std::move(branches)}});
  }
  return to_text({{"photo", photo},
                  {"status", "ok"},
                  {"width", size.width},
                  {"height", size.height},
                  {"cracks", std::move(list)}});
}

std::string unreadable_entry(const std::string& photo, const std::string& reason) {
  return to_text({{"photo", photo}, {"status", "unreadable"}, {"reason", reason}});
}

std::string detections_json(const std::string& model, const std::vector<std::string>& entries) {
  return std::format("{{\"format_version\":1,\"model\":{},\"photos\":[\n{}\n]}}\n", to_text(model),
                     join(entries, ",\n"));
}

}  // namespace hairline
