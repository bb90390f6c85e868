#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <array>
#include <atomic>
#include <mutex>
#include <opencv2/core.hpp>
#include <optional>

#include "core/task_order.h"

// Null unless OpenCV has brought OpenMP along.
extern "C" [[gnu::weak]] int omp_get_max_active_levels();
extern "C" [[gnu::weak]] void omp_set_max_active_levels(int levels);

namespace hairline {
namespace {

/// Turns OpenCV's use of Intel's kernels off for this thread, and gives the thread back as it was. On AMD processors
/// they took a tenth of a job, and they round differently, so results would depend on the calling program.
class WithoutIpp {
 public:
  WithoutIpp() { cv::ipp::setUseIPP(false); }
  WithoutIpp(const WithoutIpp&) = delete;
  WithoutIpp& operator=(const WithoutIpp&) = delete;
  ~WithoutIpp() { cv::ipp::setUseIPP(before_); }

 private:
  bool before_ = cv::ipp::useIPP();
};

/// The same for OpenCV's own threads, which between a frame's short calls would spin on the cores that we are using.
class WithoutOpenMp {
 public:
  WithoutOpenMp() {
    if (before_ > 0) omp_set_max_active_levels(0);
  }
  WithoutOpenMp(const WithoutOpenMp&) = delete;
  WithoutOpenMp& operator=(const WithoutOpenMp&) = delete;
  ~WithoutOpenMp() {
    if (before_ > 0) omp_set_max_active_levels(before_);
  }

 private:
  int before_ = omp_get_max_active_levels != nullptr ? omp_get_max_active_levels() : 0;
};

/// By default a throw in one item cancels the loops inside the others too. Those would return as if they were done, and
/// a photo with tiles or cracks missing would be saved as whole.
constexpr auto kNeverCutShort = tbb::task_group_context::isolated;

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;  // Items start in order, so files are read in order.
  const task_order::Loop loop;
  tbb::task_group_context context(kNeverCutShort);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        size_t{0}, count,
        [&](size_t) {
          const auto task = loop.task();
          const WithoutIpp plain;
          work(next++);
        },
        tbb::simple_partitioner(), context);
  });
}

void parallel_for(size_t count, std::string_view activity, const Progress& progress,
                  const std::function<void(size_t)>& work) {
  std::mutex mutex;
  size_t done = 0;
  progress(activity, 0, count);
  parallel_for(count, [&](size_t index) {
    work(index);
    const std::scoped_lock lock(mutex);
    progress(activity, ++done, count);
  });
}

void parallel_stream(size_t slots, const std::function<bool(size_t)>& fetch, const std::function<void(size_t)>& work,
                     const std::function<void(size_t)>& finish) {
  size_t fetched = 0;
  const std::vector<long> slot_keys(slots);
  const task_order::Loop loop;
  const auto first = [&](tbb::flow_control& flow) {
    const size_t slot = fetched++ % slots;
    const std::array order = {loop.task(), task_order::Between(&fetch), task_order::Between(&slot_keys[slot])};
    const WithoutIpp plain;
    if (!fetch(slot)) flow.stop();
    return slot;
  };
  const auto stage = [&](const std::function<void(size_t)>& step, bool serial) {
    return [&, serial](size_t slot) {
      const void* const own = &slot_keys[slot];
      const std::array order = {loop.task(), task_order::Between(serial ? &step : own), task_order::Between(own)};
      const WithoutIpp plain;
      const WithoutOpenMp alone;
      step(slot);
      return slot;
    };
  };
  tbb::task_group_context context(kNeverCutShort);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(slots,
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, first) &
                               tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, stage(work, false)) &
                               tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, stage(finish, true)),
                           context);
  });
}

void run_job(int threads, const std::function<void()>& job) {
  const auto plainly = [&] {
    const WithoutIpp plain;
    job();
  };
  if (threads == 0) threads = cv::getNumberOfCPUs();  // Which heeds a container's quota, as TBB does not.
  if (threads < core_count()) {
    tbb::task_arena(threads).execute(plainly);
  } else {
    plainly();
  }
}

int core_count() {
  const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<int>(std::min<size_t>(allowed, tbb::this_task_arena::max_concurrency()));
}

void limit_threads(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace hairline
