#pragma once

#include <map>

#include "imaging/sample.h"

namespace hairline {

/// A photo with its smaller copies, each made when first wanted, so that the stages that read one photo share them. It
/// is for one thread.
class Pyramid {
 public:
  Pyramid(cv::Mat3b photo) : copies_{{1, std::move(photo)}} {}  // NOLINT(*-explicit-*): any photo will do.

  [[nodiscard]] const cv::Mat3b& photo() const { return copies_.at(1); }

  /// As `shrink` gives it.
  const cv::Mat3b& shrunk(int factor) const {
    constexpr int kBase = 4;  // The smaller ones come from this one, at a sixteenth of the cost.
    if (!copies_.contains(factor))
      copies_.emplace(factor, factor > kBase ? shrink(shrunk(kBase), factor / kBase) : shrink(photo(), factor));
    return copies_.at(factor);
  }

 private:
  mutable std::map<int, cv::Mat3b> copies_;
};

}  // namespace hairline
