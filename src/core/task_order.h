#pragma once

#ifdef HAIRLINE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

/// ThreadSanitizer cannot see how TBB, which is not built with it, orders its tasks. These tell it what TBB promises,
/// and no more. In any other build they do nothing.
namespace hairline::task_order {

#ifdef HAIRLINE_THREAD_SANITIZER
inline void follow(const void* key) { __tsan_acquire(const_cast<void*>(key)); }
inline void precede(const void* key) { __tsan_release(const_cast<void*>(key)); }
#else
inline void follow(const void* /*key*/) {}
inline void precede(const void* /*key*/) {}
#endif

/// While it lasts, this thread comes after all that preceded `after`, and before all that will follow `before`.
class Between {
 public:
  Between(const void* after, const void* before) : before_(before) { follow(after); }
  /// Takes a turn among those of the same key.
  explicit Between(const void* key) : Between(key, key) {}
  Between(const Between&) = delete;
  Between& operator=(const Between&) = delete;
  ~Between() { precede(before_); }

 private:
  const void* before_;
};

/// Lasts as long as a parallel loop, whose tasks come after its start and before its end.
class Loop {
 public:
  Loop() { precede(&start_); }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { follow(&end_); }

  [[nodiscard]] Between task() const { return {&start_, &end_}; }

 private:
  long start_ = 0;
  long end_ = 0;
};

}  // namespace hairline::task_order
