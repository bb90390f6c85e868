#pragma once

#include <string>

namespace hairline {

struct Hardware {
  std::string device = "cpu";      ///< `cpu`, `cuda` or `cuda:N`.
  std::string precision = "auto";  ///< `f32`, `bf16`, or `auto` for bf16 where the device computes in it.
  int threads = 0;                 ///< 0 for every core.
};

/// Checks that the device is there, starts it, and replaces `auto`.
Hardware resolve(Hardware hardware);

}  // namespace hairline
