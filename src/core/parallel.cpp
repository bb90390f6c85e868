#include "core/parallel.h"

#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <opencv2/core.hpp>
#include <optional>

namespace hairline {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;  // Items start in order, so files are read in order.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        size_t{0}, count,
        [&](size_t) {
          cv::ipp::setUseIPP(
              false);  // A setting of each thread. On AMD processors Intel's kernels took a tenth of a job.
          work(next++);
        },
        tbb::simple_partitioner());
  });
}

void parallel_for(size_t count, std::string_view activity, const Progress& progress,
                  const std::function<void(size_t)>& work) {
  constexpr size_t kItemsBetweenTrims = 32;
  std::mutex mutex;
  size_t done = 0;
  progress(activity, 0, count);
  parallel_for(count, [&](size_t index) {
    work(index);
    const std::scoped_lock lock(mutex);
    progress(activity, ++done, count);
    // Small results that stay scatter among large buffers that go, and the heap would grow with every photo.
    if (done % kItemsBetweenTrims == 0) malloc_trim(0);
  });
}

void limit_threads(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace hairline
