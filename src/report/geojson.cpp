#include "report/geojson.h"

#include "core/json.h"
#include "report/tables.h"

namespace hairline {

std::string cracks_geojson(const Survey& survey) {
  Json features = Json::array();
  for (const SurveyCrack& crack : survey.cracks) {
    if (!crack.position) continue;
    Json row = crack_row(survey, crack);
    // GeoJSON's third coordinate is a height above the ellipsoid, which a drone's altitude may not be.
    row["altitude_m"] = rounded(crack.position->altitude_m, 2);
    const Json point = {{"type", "Point"}, {"coordinates", {row["longitude"], row["latitude"]}}};
    features.push_back({{"type", "Feature"}, {"geometry", point}, {"properties", row}});
  }
  return to_text({{"type", "FeatureCollection"}, {"features", features}}) + "\n";
}

}  // namespace hairline
