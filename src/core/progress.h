#pragma once

#include <functional>
#include <string_view>

namespace hairline {

/// Told as work advances, by one thread at a time. Throwing from it abandons the job.
using Progress = std::function<void(std::string_view activity, size_t done, size_t total)>;

inline void no_progress(std::string_view /*activity*/, size_t /*done*/, size_t /*total*/) {}

}  // namespace hairline
