#pragma once

#include <map>

#include "survey/links.h"

namespace hairline {

/// Places photos on one plane so that all their `links` agree at once, which keeps a long strip from drifting. Each
/// photo is a camera over the plane, so the result is square on whatever their tilts; a lens that is not calibrated is
/// refined too. The links must connect the photos. The plane's origin, direction and unit are arbitrary.
std::map<size_t, Scale> adjust(const Survey& survey, const std::vector<const Link*>& links);

}  // namespace hairline
