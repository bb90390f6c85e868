// Prints the seconds that the library's calls take on one photo: Detector::detect on its pixels, detect and inspect.

#include <hairline/hairline.h>

#include <chrono>
#include <iostream>
#include <opencv2/imgcodecs.hpp>

namespace {

void print_seconds(const std::function<void()>& call) {
  const auto began = std::chrono::steady_clock::now();
  call();
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: hairline-calls PHOTO OUTPUT");
  const std::filesystem::path output = argv[2];
  const cv::Mat pixels = cv::imread(argv[1]);
  const hairline::Detector detector;
  print_seconds([&] { static_cast<void>(detector.detect(pixels)); });
  print_seconds([&] { hairline::detect({argv[1]}, output / "found"); });
  print_seconds([&] { hairline::inspect({argv[1]}, output / "survey", {{"gsd", "0.2mm"}}); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
