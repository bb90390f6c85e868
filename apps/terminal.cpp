#include "terminal.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "core/error.h"

namespace hairline {
namespace {

using Clock = std::chrono::steady_clock;

const char* clear_line() { return isatty(STDERR_FILENO) != 0 ? "\r\033[K" : ""; }

std::string time_left(double seconds) {
  if (seconds < 90) return std::format("{:.0f} s", seconds);
  return seconds < 5400 ? std::format("{:.0f} min", seconds / 60) : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress terminal_progress() {
  return [on_terminal = isatty(STDERR_FILENO) != 0, current = std::string(), first = size_t{0}, started = Clock::now(),
          shown = Clock::now()](std::string_view activity, size_t done, size_t total) mutable {
    const auto now = Clock::now();
    if (activity != current || done <= first) {
      current = activity;
      first = done;
      started = now;
    }
    if (done == total) std::cerr << clear_line();
    if (done == first || done == total || now - shown < std::chrono::milliseconds(on_terminal ? 200 : 10'000)) return;
    shown = now;
    const double each = std::chrono::duration<double>(now - started).count() / static_cast<double>(done - first);
    std::cerr << std::format("{}{}: {} of {}, {} left{}", clear_line(), activity, done, total,
                             time_left(each * static_cast<double>(total - done)), on_terminal ? "" : "\n");
  };
}

void complain(const std::string& message) {
  std::string line = message;
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  std::cerr << clear_line() << "hairline: " << line << '\n';
}

int run_program(const std::function<int()>& program) {
  // Photos and feature maps are freed and wanted again at once. Kept in the heap, they are not faulted in anew.
  mallopt(M_MMAP_THRESHOLD, 256 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_ARENA_MAX, 1);
  cv::setNumThreads(0);  // Our own loops fill the cores.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  try {
    return program();
  } catch (const UsageError& error) {
    complain(error.what());
    return kWrongUsage;
  } catch (const std::exception& error) {
    const std::string message = error.what();
    complain(dynamic_cast<const Error*>(&error) != nullptr ? message : message.substr(0, message.find('\n')));
    return kFailed;
  }
}

}  // namespace hairline
