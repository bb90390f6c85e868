#pragma once

#include <cstdint>
#include <string_view>

namespace hairline {

/// The number in up to four bytes, most significant first.
inline uint32_t big_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (const unsigned char byte : bytes) value = (value << 8U) | byte;
  return value;
}

}  // namespace hairline
