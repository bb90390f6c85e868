#include <hairline/hairline.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: example PHOTOS OUTPUT GSD");
  const auto progress = [](std::string_view activity, size_t done, size_t total) {
    std::cerr << activity << ": " << done << " of " << total << '\n';
    return true;  // False would cancel.
  };
  const hairline::Inspection survey = hairline::inspect({argv[1]}, argv[2], {{"gsd", argv[3]}}, progress);
  for (const hairline::Row& crack : survey.cracks) {
    std::cout << "Crack " << crack.text("id") << ": " << crack.text("length_mm") << " mm long, up to "
              << crack.text("width_max_mm") << " mm wide, state " << crack.text("state") << '\n';
  }
  std::cout << "Report: " << survey.report.string() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
