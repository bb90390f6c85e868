#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

/// Each other file here is one libFuzzer program, which defines `seeds` and `read`.
namespace hairline::fuzz {

/// Sound inputs to start from. The program runs in the project's root, so they may be the project's own files.
std::vector<std::string> seeds();

/// Gives `input` to the readers. An `Error` is a right answer; any other exception, a crash or a hang is a finding.
void read(std::string_view input);

/// Lets the next reader have an input that this one refuses.
void attempt(const std::function<void()>& reader);

/// Writes a file in a temporary folder.
fs::path saved(const fs::path& name, std::string_view bytes);

/// The content of the files under `folder` whose names end so.
std::vector<std::string> files_in(const fs::path& folder, std::string_view ending);

/// Makes a finding of a result that a reader must never give.
void require(bool holds);

}  // namespace hairline::fuzz
