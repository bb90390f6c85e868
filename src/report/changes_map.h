#pragma once

#include "report/changes_report.h"

namespace hairline {

/// A kind of change in words, in the colour that it has on the maps.
std::string badge(ChangeKind kind);

/// The new survey's flat faces, with each crack in the colour of its change.
std::string maps_html(const Compared& compared);

}  // namespace hairline
