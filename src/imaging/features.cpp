#include "imaging/features.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/flann.hpp>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

constexpr int kDescriptorSize = 128;

cv::Mat1b even_out(const cv::Mat3b& photo) {
  cv::Mat1b bytes;
  cv::cvtColor(photo, bytes, cv::COLOR_BGR2GRAY);
  cv::Mat1f detail;
  bytes.convertTo(detail, CV_32F);
  cv::Mat1f around;
  cv::blur(detail, around, {25, 25});
  detail -= around;
  cv::blur(cv::abs(detail), around, {65, 65});
  cv::Mat(detail / (around + 0.5)).convertTo(bytes, CV_8U, 22, 128);
  return bytes;
}

#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#endif
void dot_products(const int16_t* one, const int16_t* many, int count, int* products) {
  for (int row = 0; row < count; ++row, many += kDescriptorSize) {
    int sum = 0;
    for (int i = 0; i < kDescriptorSize; ++i) sum += one[i] * many[i];
    products[row] = sum;
  }
}

struct Nearest {
  int index = -1;
  int best = INT_MAX;
  int second = INT_MAX;

  void offer(int candidate, int distance) {
    if (distance >= second) return;
    second = std::max(best, distance);
    if (distance < best) index = candidate;
    best = std::min(best, distance);
  }
  [[nodiscard]] bool is_clear() const { return best < 0.8 * 0.8 * second; }
};

}  // namespace

Features find_features(const Pyramid& pyramid) {
  constexpr int kMaxSide = 1200;
  constexpr int kMaxFeatures = 1500;
  // SIFT doubles what it is given. At this size it takes a third of the time, and matches as many features.
  constexpr double kMaxSiftSide = 700;
  const cv::Mat3b& photo = pyramid.photo();
  Features features;
  while (std::max(photo.cols, photo.rows) > kMaxSide * features.reduction) features.reduction *= 2;
  if (std::min(photo.cols, photo.rows) < 32 * features.reduction) return features;
  const cv::Mat1b copy = even_out(pyramid.shrunk(features.reduction));
  cv::resize(copy, features.texture, {}, 0.5, 0.5, cv::INTER_AREA);

  const double share = std::min(1., kMaxSiftSide / std::max(copy.cols, copy.rows));
  cv::Mat1b small;
  cv::resize(copy, small, {}, share, share, cv::INTER_AREA);
  std::vector<cv::KeyPoint> found;
  cv::Mat1b descriptors;
  cv::SIFT::create(kMaxFeatures, 3, 0.06, 10, 1.6, CV_8U, true)
      ->detectAndCompute(small, cv::noArray(), found, descriptors);
  std::vector<int> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int i) {
    return std::tuple(found[i].response * found[i].size, found[i].pt.x, found[i].pt.y, found[i].angle);
  });
  for (const int i : order) {
    features.points.push_back(enlarged(found[i].pt, features.reduction / share));
    features.descriptors.push_back(descriptors.row(i));
  }
  return features;
}

std::optional<cv::Matx33d> fit_homography(const std::vector<Match>& matches, int method, double tolerance) {
  Polyline in_a;
  Polyline in_b;
  for (const Match& match : matches) {
    in_a.push_back(match.a);
    in_b.push_back(match.b);
  }
  const cv::Mat fitted = cv::findHomography(in_a, in_b, method, tolerance);
  return fitted.empty() ? std::nullopt : std::optional<cv::Matx33d>(fitted);
}

std::vector<Match> match_features(const Features& a, const Features& b) {
  if (a.points.size() < 2 || b.points.size() < 2) return {};
  const cv::Mat_<int16_t> first = a.descriptors;
  const cv::Mat_<int16_t> second = b.descriptors;
  const auto square = [](const int16_t* row) { return std::inner_product(row, row + kDescriptorSize, row, 0); };
  std::vector<int> squares(second.rows);
  for (int j = 0; j < second.rows; ++j) squares[j] = square(second[j]);
  std::vector<Nearest> of_first(first.rows);
  std::vector<Nearest> of_second(second.rows);
  std::vector<int> products(second.rows);
  for (int i = 0; i < first.rows; ++i) {
    dot_products(first[i], second[0], second.rows, products.data());
    const int own = square(first[i]);
    for (int j = 0; j < second.rows; ++j) {
      const int distance = own + squares[j] - 2 * products[j];
      of_first[i].offer(j, distance);
      of_second[j].offer(i, distance);
    }
  }
  std::vector<Match> matches;
  for (int i = 0; i < first.rows; ++i) {
    const int j = of_first[i].index;
    if (of_second[j].index != i || !of_first[i].is_clear() || !of_second[j].is_clear()) continue;
    // A feature with two directions is listed twice in a row.
    if (matches.empty() || matches.back().a != a.points[i]) matches.push_back({.a = a.points[i], .b = b.points[j]});
  }
  return matches;
}

std::vector<std::vector<size_t>> find_lookalike_photos(const std::vector<cv::Mat1b>& strongest, size_t count) {
  constexpr int kNeighbours = 5;
  std::vector<size_t> owners;
  for (size_t photo = 0; photo < strongest.size(); ++photo) owners.insert(owners.end(), strongest[photo].rows, photo);
  std::vector<std::vector<size_t>> alike(strongest.size());
  if (owners.size() <= kNeighbours) return alike;
  cv::Mat1f all(0, kDescriptorSize);
  all.reserve(owners.size());
  for (const cv::Mat1b& descriptors : strongest) {
    if (!descriptors.empty()) all.push_back(cv::Mat1f(descriptors));
  }
  cv::setRNGSeed(1);  // The trees are random.
  cv::flann::Index index(all, cv::flann::KDTreeIndexParams(4));

  parallel_for(strongest.size(), [&](size_t photo) {
    if (strongest[photo].empty()) return;
    cv::Mat1i nearest;
    cv::Mat1f distances;
    index.knnSearch(cv::Mat1f(strongest[photo]), nearest, distances, kNeighbours + 1, cv::flann::SearchParams(64));
    std::map<size_t, float> votes;
    for (int row = 0; row < nearest.rows; ++row) {
      for (int k = 0; k < kNeighbours; ++k) {  // A vote is worth what it is nearer than a chance neighbour.
        votes[owners[nearest(row, k)]] += std::pow(1 - distances(row, k) / (distances(row, kNeighbours) + 1), 2.F);
      }
    }
    votes.erase(photo);
    for (const auto& entry : votes) alike[photo].push_back(entry.first);
    std::ranges::stable_sort(alike[photo], std::greater(), [&](size_t other) { return votes[other]; });
    alike[photo].resize(std::min(count, alike[photo].size()));
  });
  return alike;
}

}  // namespace hairline
