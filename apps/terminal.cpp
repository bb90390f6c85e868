#include "terminal.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <iostream>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "media/video_source.h"

namespace hairline {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> stop_requested = false;
bool trimming = true;

/// Small results that stay scatter among large buffers that go, and the heap would grow with every photo.
void trim_heap_now_and_then() {
  static Clock::time_point trimmed = Clock::now();
  if (Clock::now() - trimmed < std::chrono::seconds(3)) return;
  malloc_trim(0);
  trimmed = Clock::now();
}

const char* clear_line() { return isatty(STDERR_FILENO) != 0 ? "\r\033[K" : ""; }

/// ONNX Runtime passes on only the text of the exception that it met.
bool is_out_of_memory(const std::exception& error) {
  const auto* opencv = dynamic_cast<const cv::Exception*>(&error);
  return opencv != nullptr ? opencv->code == cv::Error::StsNoMem
                           : std::string_view(error.what()).find("std::bad_alloc") != std::string_view::npos;
}

std::string time_left(double seconds) {
  if (seconds < 90) return std::format("{:.0f} s", seconds);
  return seconds < 5400 ? std::format("{:.0f} min", seconds / 60) : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress terminal_progress() {
  return [on_terminal = isatty(STDERR_FILENO) != 0, current = std::string(), first = size_t{0}, started = Clock::now(),
          shown = Clock::now()](std::string_view activity, size_t done, size_t total) mutable {
    if (stop_requested) throw StopRequest();
    if (trimming) trim_heap_now_and_then();
    const auto now = Clock::now();
    if (activity != current || done <= first) {
      current = activity;
      first = done;
      started = now;
    }
    if (done == total) std::cerr << clear_line();
    if ((total > 0 && (done == first || done == total)) ||
        now - shown < std::chrono::milliseconds(on_terminal ? 200 : 10'000))
      return;
    shown = now;
    const double each = std::chrono::duration<double>(now - started).count() / static_cast<double>(done - first);
    const std::string rest =
        total == 0 ? "" : std::format(" of {}, {} left", total, time_left(each * static_cast<double>(total - done)));
    std::cerr << std::format("{}{}: {}{}{}", clear_line(), activity, done, rest, on_terminal ? "" : "\n");
  };
}

void give_threads_their_own_heaps() { mallopt(M_ARENA_MAX, 64); }

void keep_freed_memory() { trimming = false; }

void stop_on_signals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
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
  limit_threads(cv::getNumberOfCPUs());  // Which heeds a container's quota.
  cv::setNumThreads(0);                  // Our own loops fill the cores.
  cv::ipp::setUseIPP(false);             // For this thread, as the jobs do for theirs.
  silence_video_library();
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  try {
    const int code = program();
    if (!std::cout.flush()) throw Error("cannot write to standard output; is the disk full?");
    return code;
  } catch (const UsageError& error) {
    complain(error.what());
    return kWrongUsage;
  } catch (const std::exception& error) {
    if (is_out_of_memory(error)) {
      complain("out of memory; each core holds a photo, so try fewer --threads");
      return kFailed;
    }
    const std::string message = error.what();
    complain(dynamic_cast<const Error*>(&error) != nullptr ? message : message.substr(0, message.find('\n')));
    return kFailed;
  }
}

}  // namespace hairline
