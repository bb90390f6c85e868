#pragma once

#include <string_view>

#include "media/big_endian.h"

namespace hairline {

/// Whether these are the bytes of a PNG with a chunk that runs past their end. OpenCV would first take the memory that
/// the chunk claims, up to 4 GB.
inline bool is_overrun_png(std::string_view bytes) {
  constexpr size_t kAroundBody = 12;  // A size and a name come before it, and a checksum after.
  if (!bytes.starts_with("\x89PNG")) return false;
  for (size_t at = 8; at + 8 <= bytes.size() && bytes.substr(at + 4, 4) != "IEND";) {
    at += big_endian(bytes.substr(at, 4)) + kAroundBody;
    if (at > bytes.size()) return true;
  }
  return false;
}

}  // namespace hairline
