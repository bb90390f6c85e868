#pragma once

#include <functional>

#include "core/progress.h"

namespace hairline {

/// Calls `work(0)` to `work(count - 1)` on every free core. Calls may nest: idle cores help with the inner loop, but a
/// core never starts a second outer item while its first is unfinished, which bounds the photos held in memory.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// The same, telling `progress` after each item.
void parallel_for(size_t count, std::string_view activity, const Progress& progress,
                  const std::function<void(size_t)>& work);

/// Caps the cores that the whole process uses.
void limit_threads(int threads);

}  // namespace hairline
