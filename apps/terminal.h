#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/progress.h"

namespace hairline {

enum ExitCode : uint8_t { kDone = 0, kFailed = 1, kWrongUsage = 2, kSomeUnreadable = 3 };

/// Shows progress and time left on standard error: one line redrawn on a terminal, and a plain line now and then in a
/// pipe.
Progress terminal_progress();

/// For frames, which are small: the one heap that suits large photos makes the cores wait for each other. Call it
/// before any thread starts.
void give_threads_their_own_heaps();

/// For training, whose every step wants the same buffers again. Otherwise free memory goes back to the system now and
/// then.
void keep_freed_memory();

/// From now on, Ctrl-C or SIGTERM makes `terminal_progress` throw `StopRequest`. A second one kills as usual.
void stop_on_signals();

/// Prints one line on standard error. Control characters, which a file name may hold, are replaced.
void complain(const std::string& message);

/// Sets the process up and runs `program`, turning whatever it throws into one line and an exit code.
int run_program(const std::function<int()>& program);

}  // namespace hairline
