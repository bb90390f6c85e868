#pragma once

#include "survey/editing.h"

namespace hairline {

/// Makes one piece of those that the reviewer joined, and of each drawing and the cracks that it touches.
void join_pieces(Editing& edit);

}  // namespace hairline
