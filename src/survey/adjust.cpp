#include "survey/adjust.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/manifold.h>
#include <ceres/normal_prior.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/Geometry>
#include <Eigen/SparseCholesky>
#include <complex>

#include "core/units.h"

namespace hairline {
namespace {

/// A photo's unknowns. The last two shear its pixels, and are held near zero: they absorb what a camera cannot explain,
/// such as a rolling shutter or an edited picture.
enum Unknown : uint8_t { kTiltUp, kTiltRight, kRoll, kX, kY, kLogDistance, kAspect, kSkew, kUnknowns };
using View = std::array<double, kUnknowns>;
/// The log of a factor on the focal length, and k1.
using Lens = std::array<double, 2>;

template <class T>
Eigen::Matrix<T, 3, 3> ray_from_plane(const T* view) {
  using Axis = Eigen::AngleAxis<T>;
  using Vector = Eigen::Matrix<T, 3, 1>;
  Eigen::Matrix<T, 3, 3> h = (Axis(-view[kTiltUp], Vector::UnitX()) * Axis(-view[kTiltRight], Vector::UnitY()) *
                              Axis(-view[kRoll], Vector::UnitZ()))
                                 .toRotationMatrix();
  h.col(2) = Vector::UnitZ() * exp(view[kLogDistance]) - h.col(0) * view[kX] - h.col(1) * view[kY];
  h.row(0) = h.row(0) * (1. + view[kAspect]) + h.row(1) * view[kSkew];
  return h;
}

template <class T>
Eigen::Matrix<T, 3, 1> through_lens(cv::Point2d ray, const T& shrink, const T& k1) {
  const T radius_squared = ray.dot(ray) * shrink * shrink;
  T factor(1);
  for (int round = 0; round < 5; ++round) factor = 1. / (1. + k1 * radius_squared * factor * factor);
  return {ray.x * shrink * factor, ray.y * shrink * factor, T(1)};
}

/// How far each match of a link lands from its partner, in units of the error to be expected.
struct LinkCost {
  std::vector<std::pair<cv::Point2d, cv::Point2d>> rays;
  double weight;

  template <class T>
  bool operator()(const T* a, const T* b, const T* lens_a, const T* lens_b, T* residuals) const {
    const Eigen::Matrix<T, 3, 3> b_from_a = ray_from_plane(b) * ray_from_plane(a).inverse();
    const T shrink_a = exp(-lens_a[0]);
    const T shrink_b = exp(-lens_b[0]);
    for (const auto& [in_a, in_b] : rays) {
      const Eigen::Matrix<T, 3, 1> moved = b_from_a * through_lens(in_a, shrink_a, lens_a[1]);
      const Eigen::Matrix<T, 3, 1> seen = through_lens(in_b, shrink_b, lens_b[1]);
      for (int axis = 0; axis < 2; ++axis) *residuals++ = (moved[axis] / moved[2] - seen[axis]) * weight / shrink_b;
    }
    return true;
  }

  /// Ceres wants each block once, so photos that share a lens take this form.
  template <class T>
  bool operator()(const T* a, const T* b, const T* lens, T* residuals) const {
    return (*this)(a, b, lens, lens, residuals);
  }
};

Camera camera_of(const SurveyPhoto& photo) { return photo.camera.value_or(Camera::stand_in(photo.result.size)); }

/// The tilt that the photo's own scale has; square on where it has none.
View expected_view(const SurveyPhoto& photo) {
  const cv::Vec3d normal = photo.own_scale ? photo.own_scale->normal() : cv::Vec3d(0, 0, 1);
  return {std::atan2(normal[1], normal[2]), -std::asin(normal[0])};
}

using Complex = std::complex<double>;

/// `a = factor * b + shift`, between a link's photos once each is put square on by its expected tilt.
struct Similarity {
  Complex factor;
  Complex shift;
};

Similarity similarity_of(const Survey& survey, const Link& link) {
  const auto square_on = [&](size_t photo, cv::Point2f pixel) {
    const cv::Point2d ray = camera_of(survey.photos[photo]).ray_from_pixel(pixel);
    const Eigen::Vector3d point =
        ray_from_plane(expected_view(survey.photos[photo]).data()).inverse() * Eigen::Vector3d(ray.x, ray.y, 1);
    return Complex(point[0], point[1]) / point[2];
  };
  Complex a_sum;
  Complex b_sum;
  Complex product;
  double square = 0;
  for (const Match& match : link.on_plane) {
    const Complex a = square_on(link.a, match.a);
    const Complex b = square_on(link.b, match.b);
    a_sum += a;
    b_sum += b;
    product += a * std::conj(b);
    square += std::norm(b);
  }
  const auto count = static_cast<double>(link.on_plane.size());
  const Complex factor = (product - a_sum * std::conj(b_sum) / count) / (square - std::norm(b_sum) / count);
  return {.factor = factor, .shift = (a_sum - factor * b_sum) / count};
}

/// The value for each photo that best gives `differences[i]` from the first photo of link `i` to its second.
std::map<size_t, Complex> integrate(const std::vector<const Link*>& links, const std::vector<Complex>& differences) {
  std::map<size_t, int> rows;
  for (const Link* link : links) {
    for (const size_t photo : {link->a, link->b}) rows.emplace(photo, rows.size());
  }
  std::vector<Eigen::Triplet<double>> entries = {{0, 0, 1}};  // Holds the first photo at zero.
  Eigen::MatrixX2d sums = Eigen::MatrixX2d::Zero(std::ssize(rows), 2);
  for (size_t i = 0; i < links.size(); ++i) {
    const int a = rows[links[i]->a];
    const int b = rows[links[i]->b];
    entries.insert(entries.end(), {{a, a, 1}, {b, b, 1}, {a, b, -1}, {b, a, -1}});
    sums.row(a) -= Eigen::RowVector2d(differences[i].real(), differences[i].imag());
    sums.row(b) += Eigen::RowVector2d(differences[i].real(), differences[i].imag());
  }
  Eigen::SparseMatrix<double> laplacian(sums.rows(), sums.rows());
  laplacian.setFromTriplets(entries.begin(), entries.end());
  const Eigen::MatrixX2d solution = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(laplacian).solve(sums);
  std::map<size_t, Complex> values;
  for (const auto& [photo, row] : rows) values[photo] = {solution(row, 0), solution(row, 1)};
  return values;
}

/// Averages the links' similarities over the whole face. Chaining them would leave neighbours far apart wherever two
/// long chains meet.
std::map<size_t, View> first_guess(const Survey& survey, const std::vector<const Link*>& links) {
  std::vector<Similarity> similarities;
  similarities.reserve(links.size());
  for (const Link* link : links) similarities.push_back(similarity_of(survey, *link));
  // Chained rolls are still good for telling which whole turn each link's angle is on.
  std::map<size_t, double> rolls = {{links[0]->a, 0}};
  for (size_t known = 0; known < rolls.size();) {
    known = rolls.size();
    for (size_t i = 0; i < links.size(); ++i) {
      const double turn = std::arg(similarities[i].factor);
      if (rolls.contains(links[i]->a)) rolls.emplace(links[i]->b, rolls[links[i]->a] + turn);
      if (rolls.contains(links[i]->b)) rolls.emplace(links[i]->a, rolls[links[i]->b] - turn);
    }
  }
  std::vector<Complex> differences(links.size());
  for (size_t i = 0; i < links.size(); ++i) {
    const double chained = rolls[links[i]->b] - rolls[links[i]->a];
    const Complex own = std::log(similarities[i].factor);
    differences[i] = {own.real(), chained + std::remainder(own.imag() - chained, 2 * CV_PI)};
  }
  const std::map<size_t, Complex> log_factors = integrate(links, differences);
  for (size_t i = 0; i < links.size(); ++i)
    differences[i] = std::exp(log_factors.at(links[i]->a)) * similarities[i].shift;

  std::map<size_t, View> views;
  for (const auto& [photo, position] : integrate(links, differences)) {
    View& view = views[photo] = expected_view(survey.photos[photo]);
    view[kRoll] = log_factors.at(photo).imag();
    view[kLogDistance] = log_factors.at(photo).real();
    view[kX] = position.real();
    view[kY] = position.imag();
  }
  return views;
}

template <size_t N>
void add_prior(ceres::Problem& problem, std::array<double, N>& block, const std::array<double, N>& expected,
               const std::array<double, N>& weights) {
  using Vector = Eigen::Map<const Eigen::Matrix<double, N, 1>>;
  problem.AddResidualBlock(new ceres::NormalPrior(Vector(weights.data()).asDiagonal(), Vector(expected.data())),
                           nullptr, block.data());
}

LinkCost* cost_of(const Survey& survey, const Link& link) {
  constexpr size_t kMatches = 40;
  constexpr double kMatchError = 0.5;  // In pixels of the reduced copy.
  const Camera a = camera_of(survey.photos[link.a]);
  const Camera b = camera_of(survey.photos[link.b]);
  auto* cost = new LinkCost{.weight = b.focal.x / (kMatchError * link.unit_px)};
  for (size_t i = 0; i < link.on_plane.size(); i += 1 + link.on_plane.size() / kMatches) {
    cost->rays.emplace_back(a.ray_from_pixel(link.on_plane[i].a), b.ray_from_pixel(link.on_plane[i].b));
  }
  return cost;
}

}  // namespace

std::map<size_t, Scale> adjust(const Survey& survey, const std::vector<const Link*>& links) {
  constexpr double kTiltWeight = 1 / 0.15;  // Each weight is one over the deviation that is expected.
  constexpr double kShearWeight = 1 / 0.002;
  std::map<size_t, View> views = first_guess(survey, links);
  std::map<std::tuple<int, int, double>, Lens> lenses;
  ceres::Problem problem;
  const auto lens_of = [&](size_t photo) -> Lens& {
    const Camera camera = camera_of(survey.photos[photo]);
    const auto [entry, added] = lenses.try_emplace({camera.size.width, camera.size.height, camera.focal.x});
    if (added) {
      add_prior(problem, entry->second, {}, {2 / std::max(camera.focal_error, 1e-3), 1 / 0.03});
      if (cv::norm(camera.distortion) > 0) problem.SetParameterBlockConstant(entry->second.data());
    }
    return entry->second;
  };
  for (auto& [photo, view] : views) {
    add_prior(problem, view, expected_view(survey.photos[photo]),
              {kTiltWeight, kTiltWeight, 0, 0, 0, 0, kShearWeight, kShearWeight});
  }
  problem.SetManifold(views[links[0]->a].data(), new ceres::SubsetManifold(kUnknowns, {kRoll, kX, kY, kLogDistance}));
  for (const Link* link : links) {
    LinkCost* cost = cost_of(survey, *link);
    const int residuals = 2 * static_cast<int>(cost->rays.size());
    auto* loss = new ceres::SoftLOneLoss(3 * std::sqrt(residuals));
    double* a = views[link->a].data();
    double* b = views[link->b].data();
    double* lens_a = lens_of(link->a).data();
    double* lens_b = lens_of(link->b).data();
    if (lens_a == lens_b) {
      problem.AddResidualBlock(
          new ceres::AutoDiffCostFunction<LinkCost, ceres::DYNAMIC, kUnknowns, kUnknowns, 2>(cost, residuals), loss, a,
          b, lens_a);
    } else {
      problem.AddResidualBlock(
          new ceres::AutoDiffCostFunction<LinkCost, ceres::DYNAMIC, kUnknowns, kUnknowns, 2, 2>(cost, residuals), loss,
          a, b, lens_a, lens_b);
    }
  }
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
  options.max_num_iterations = 150;
  options.function_tolerance = 1e-5;
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);

  std::map<size_t, Scale> placements;
  for (const auto& [photo, view] : views) {
    Scale& scale = placements[photo];
    scale.camera = camera_of(survey.photos[photo]);
    scale.camera.focal *= std::exp(lens_of(photo)[0]);
    scale.camera.distortion[0] += lens_of(photo)[1];
    Eigen::Map<Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(scale.surface_from_ray.val) =
        ray_from_plane(view.data()).inverse();
    scale.knows_range = survey.photos[photo].camera.has_value();
  }
  return placements;
}

}  // namespace hairline
