#include "camera/camera_table.h"

#include <algorithm>

#include "core/settings.h"
#include "core/text.h"
#include "core/units.h"

namespace hairline {

namespace embedded {
std::string_view camera_table();
}

namespace {

void append_rows(const Setting& file, std::vector<KnownCamera>& table) {
  for (const Setting& row : file.entries()) {
    row.allow_only({"exif-model", "sensor-width", "pixels", "focal-length", "focal-px", "hover-minutes", "storage-gb"});
    KnownCamera camera{
        .name = lower_case(row.key()),
        .exif_model = row["exif-model"].text(),
        .sensor_width_mm = row["sensor-width"].as(parse_length_mm),
        .pixels = row["pixels"].as([](const std::string& text) { return parse_grid(text, 16, 100'000); }),
        .focal_mm = row["focal-length"].as(parse_length_mm)};
    if (row.has("focal-px")) camera.measured_focal_px = row["focal-px"].number(10, 1e6);
    if (row.has("hover-minutes")) camera.hover_minutes = row["hover-minutes"].number(1, 1e4);
    if (row.has("storage-gb")) camera.storage_gb = row["storage-gb"].number(0, 1e6);
    if (std::ranges::count(table, camera.name, &KnownCamera::name) == 0) table.push_back(camera);
  }
}

}  // namespace

std::vector<KnownCamera> load_camera_table(const fs::path& user_table) {
  std::vector<KnownCamera> table;
  if (!user_table.empty()) append_rows(Setting::load(user_table), table);
  append_rows(Setting::parse(embedded::camera_table(), "the built-in camera table"), table);
  return table;
}

}  // namespace hairline
