#pragma once

// Public names such as Crack and Progress have inner namesakes, which they would make ambiguous. So every file of this
// layer includes the inner headers first, and this one last.

#include <cstdlib>

#include "core/options.h"
#include "core/parallel.h"
//
#include "hairline/hairline.h"

namespace hairline::inline v0 {

/// Runs `call`, turning the inner errors that have a public type into that.
template <class Call>
auto with_public_errors(const Call& call) {
  try {
    return call();
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  } catch (const StopRequest&) {
    throw Cancelled();
  }
}

/// glibc hands freed memory back to the system until it has seen one larger block come and go, and faulting it in again
/// for every frame takes a third of the time. This is that block. It is never touched, so it takes no memory.
inline void show_heap_a_large_block() {
  void* volatile block = std::malloc(31U << 20U);
  std::free(block);
}

/// Sets the fields that `list` is bound to, and returns the number of threads asked for, or 0.
inline int read_options(OptionList list, const Options& options) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const auto& [name, value] : options) values.emplace_back(name, value.text);
  int threads = 0;
  list.threads(threads).set(values);
  return threads;
}

}  // namespace hairline::inline v0
