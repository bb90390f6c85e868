#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hairline {

struct Optimiser {
  /// SGD has Nesterov momentum. Adam adds the decay to the gradient, and AdamW applies it apart.
  enum Kind : uint8_t { kSgd, kAdam, kAdamW };

  Kind kind = kAdam;
  double weight_decay = 0;  ///< Filters decay. Gains and biases do not.
  double max_gradient = 0;  ///< A longer gradient is shortened to this. 0 for no limit.
};

inline std::vector<std::string> optimiser_names() { return {"sgd", "adam", "adamw"}; }

}  // namespace hairline
