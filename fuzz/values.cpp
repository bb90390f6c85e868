// What people type as the value of an option or a key: numbers, units, dates and shards.

#include "camera/scale_settings.h"
#include "core/shard.h"
#include "core/unit_system.h"
#include "core/units.h"
#include "fuzz.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  return {"0.2mm+-2%",  "6 ft ± 1in", "30mx8m", "9x6",   "-3.5 °C", "1300 sq ft",
          "2026-03-14", "2/8",        "30/-10", "+1e-3", "2 cm/px", "a.jpg:10,20,300,400=500mm+/-1mm"};
}

void read(std::string_view input) {
  const auto positive = [](double value) { require(value > 0 && std::isfinite(value)); };
  attempt([&] { positive(parse_length_mm(input)); });
  attempt([&] { positive(1 - parse_uncertain_length(input, 0.1).error); });
  attempt([&] { positive(parse_extent_mm(input).area()); });
  attempt([&] { positive(parse_grid(input, 1, 1000).area()); });
  attempt([&] { positive(parse_area_mm2(input)); });
  attempt([&] { positive(parse_temperature_c(input) + 273); });
  attempt([&] { require(parse_date(parse_date(input)).size() == 10); });
  attempt([&] { require(parse_shard(input).is_set()); });
  ScaleSettings settings;
  for (const ScaleKey& key : scale_keys()) attempt([&] { key.read(settings, std::string(input)); });
  suggest(input, {"width", "length"});
}

}  // namespace hairline::fuzz
