#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>

#include "core/files.h"

/// For tests only.
namespace hairline {

/// Succeeds where `action` throws an `Error` whose message holds `words`.
inline testing::AssertionResult refuses(const std::function<void()>& action, std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message was: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// A file of the public data that HAIRLINE_DATA points to. Tests skip where it is missing.
inline fs::path public_data(const fs::path& name) {
  const char* root = std::getenv("HAIRLINE_DATA");
  return fs::path(root != nullptr ? root : "../shared/data") / name;
}

}  // namespace hairline
