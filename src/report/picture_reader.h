#pragma once

#include <list>
#include <mutex>

#include "survey/filed.h"

namespace hairline {

/// Reads the pictures of a report back, and keeps the last few decoded. Safe to share between threads.
class PictureReader {
 public:
  explicit PictureReader(const FiledSurvey& survey) : assets_(survey.folder / "assets") {}

  /// The whole photo, reduced by a power of two.
  cv::Mat3b preview(const FiledPhoto& photo);
  Patch patch(const FiledPhoto& photo, cv::Rect area);

 private:
  cv::Mat3b load(const fs::path& file);

  fs::path assets_;
  std::mutex mutex_;
  std::list<std::pair<fs::path, cv::Mat3b>> recent_;
};

}  // namespace hairline
