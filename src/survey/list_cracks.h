#pragma once

#include "survey/survey.h"

namespace hairline {

/// Lists each physical crack once, with its size. Cracks that no face holds are listed for each photo, and flagged.
void list_cracks(Survey& survey);

/// One sighting as a crack of its own: on its photo's face where that holds it, and otherwise in the photo alone.
SurveyCrack lay_sighting(const Survey& survey, Sighting sighting);

/// Works out each listed crack's size and views from its lines and sightings, and each photo's count of cracks.
void size_cracks(Survey& survey);

}  // namespace hairline
