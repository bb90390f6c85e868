#pragma once

#include <functional>
#include <vector>

#include "core/progress.h"

namespace hairline {

/// Calls `work(0)` to `work(count - 1)` on every free core. Calls may nest: idle cores help with the inner loop, but a
/// core never starts a second outer item while its first is unfinished, which bounds the photos held in memory.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// The same, telling `progress` after each item.
void parallel_for(size_t count, std::string_view activity, const Progress& progress,
                  const std::function<void(size_t)>& work);

/// For items that come one after another, such as frames. `fetch` fills a slot with the next item, or returns false at
/// the end; `work` runs on every free core; `finish` gets the items one at a time, in order. At most `slots` items are
/// under way, each known by the number of its slot.
void parallel_stream(size_t slots, const std::function<bool(size_t)>& fetch, const std::function<void(size_t)>& work,
                     const std::function<void(size_t)>& finish);

/// Runs a job on at most `threads` cores, or on all for 0, and leaves the rest of the process as it was.
void run_job(int threads, const std::function<void()>& job);

/// The cores that the calling job may use.
int core_count();

/// Caps the cores that the whole process uses, so it is for programs to call.
void limit_threads(int threads);

}  // namespace hairline
