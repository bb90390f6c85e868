#pragma once

#include "report/assets.h"
#include "survey/survey.h"

namespace hairline {

/// The tables that the page holds. What it loads on demand, geometry and mosaics, is added to `assets`.
Json page_data(const Survey& survey, Assets& assets);

}  // namespace hairline
