#pragma once

#include "survey/editing.h"

/// The decisions that may cut a crack.
namespace hairline {

void reject_region(Editing& edit, size_t index);

void split_crack(Editing& edit, size_t index);

/// Only what the reviewer saw is rejected. Where the line now runs further, the rest awaits a review.
void reject_crack(Editing& edit, size_t index);

}  // namespace hairline
