#pragma once

#include <exception>
#include <functional>
#include <string_view>

namespace hairline {

/// Told as work advances, by one thread at a time. `total` is 0 where the end is unknown. Throwing from it abandons the
/// job.
using Progress = std::function<void(std::string_view activity, size_t done, size_t total)>;

inline void no_progress(std::string_view /*activity*/, size_t /*done*/, size_t /*total*/) {}

/// What a `Progress` throws when the user has had enough. A live source has no other end, so it takes this as its own.
struct StopRequest : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "stopped"; }
};

}  // namespace hairline
