#include "fuzz.h"

#include <sys/time.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <opencv2/core/utils/logger.hpp>
#include <set>

#include "core/files.h"
#include "core/parallel.h"

namespace hairline::fuzz {

void attempt(const std::function<void()>& reader) {
  try {
    reader();
  } catch (const Error& error) {
    require(*error.what() != '\0');
  } catch (const fs::filesystem_error& error) {
    require(!error.path1().empty());  // The system refused a path that the input gave, and the message names it.
  }
}

fs::path saved(const fs::path& name, std::string_view bytes) {
  static const Scratch scratch;
  fs::path file = scratch / name;
  fs::create_directories(file.parent_path());
  fs::remove(file);  // Cutting a file short, or renaming over it, makes ext4 write it out.
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::vector<std::string> files_in(const fs::path& folder, std::string_view ending) {
  std::vector<std::string> contents;
  for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
    if (file.native().ends_with(ending)) contents.push_back(read_file(file));
  }
  return contents;
}

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace hairline::fuzz

// libFuzzer's own limits go by the clock, which says little on a busy machine. These go by processor time.
// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  using namespace hairline;
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });  // At `ulimit -S -t`, libFuzzer ends with its figures.
  std::signal(SIGPROF, [](int) { std::abort(); });
  limit_threads(1);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  if (const fs::path corpus = (*arguments)[*count - 1]; fs::is_directory(corpus)) {
    for (const std::string& seed : fuzz::seeds()) write_file(corpus / fingerprint(seed), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  constexpr itimerval kHang = {.it_value = {.tv_sec = 20}};
  setitimer(ITIMER_PROF, &kHang, nullptr);
  hairline::fuzz::attempt([&] { hairline::fuzz::read({data, size}); });
  return 0;
}

// NOLINTEND(readability-identifier-naming)
