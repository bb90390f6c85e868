#pragma once

#include "survey/counterpart.h"

/// How much a crack has grown, and how sure that is.
namespace hairline {

/// A difference, and half its 95 % interval, in the unit of the new crack.
struct Growth {
  double amount = 0;
  double uncertainty = 0;

  [[nodiscard]] bool is_certain() const { return amount > uncertainty; }
};

/// The length that the other survey's photos show as sound concrete. `shared` is the length that both surveys list.
Growth find_lengthening(const Counterpart& found, double shared);

/// The whole crack's widening or, where only a part of it has widened, that part's. Returns a pair in its middle.
std::pair<Growth, const WidthPair*> find_widening(const std::vector<WidthPair>& pairs);

}  // namespace hairline
