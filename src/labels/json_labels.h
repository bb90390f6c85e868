#pragma once

#include "core/json_input.h"
#include "labels/formats.h"

/// What the three JSON formats share.
namespace hairline::json_labels {

inline constexpr FileLimit kLimit{1024, "a JSON file of labels"};

/// The value of a key; null where `object` lacks it or is no object.
const Json& at(const Json& object, std::string_view key);

/// The value of a key that must be a list, or missing.
const Json& list(const Json& object, std::string_view key);

/// A string as it is, a number as its digits, and anything else as nothing.
std::string text(const Json& value);

/// A number, or a string of one. `what` is for the message.
float number(const Json& value, std::string_view what);
inline float number_at(const Json& object, std::string_view key) { return number(at(object, key), key); }

/// Empty where either key is missing.
cv::Size size_at(const Json& object, std::string_view width, std::string_view height);

/// From a list of [x, y], and back.
Outline points(const Json& pairs);
Json pairs(const Outline& outline, int decimals, cv::Point2d scale = {1, 1});

void read_coco(const Json& root, LabelFile& file);
void read_labelme(const Json& root, LabelFile& file);
bool is_label_studio_task(const Json& task);
void read_label_studio_task(const Json& task, LabelFile& file);
void read_label_studio_tasks(const Json& tasks, LabelFile& file);

}  // namespace hairline::json_labels
