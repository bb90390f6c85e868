#pragma once

#include <string>
#include <vector>

#include "core/crack.h"

namespace hairline {

/// One photo's entry in detections.json.
std::string detection_entry(const std::string& photo, cv::Size size, const std::vector<Crack>& cracks);
std::string unreadable_entry(const std::string& photo, const std::string& reason);

std::string detections_json(const std::string& model, const std::vector<std::string>& entries);

}  // namespace hairline
