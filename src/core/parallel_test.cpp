#include "core/parallel.h"

#include <atomic>
#include <thread>

#include "core/testing.h"

namespace hairline {

TEST(ParallelFor, AFailureInOneItemCutsNoLoopOfAnotherShort) {
  if (core_count() < 2) GTEST_SKIP() << "needs two cores";
  std::atomic<int> under_way = 0;
  std::atomic<int> inner_items = 0;
  const auto item = [&](size_t index) {
    for (++under_way; under_way < 2;) std::this_thread::yield();
    if (index == 0) throw Error("the disk is full");
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // For the failure to be known.
    parallel_for(50, [&](size_t) { ++inner_items; });
  };
  EXPECT_TRUE(refuses([&] { parallel_for(2, item); }, "the disk is full"));
  EXPECT_EQ(inner_items, 50);
}

}  // namespace hairline
