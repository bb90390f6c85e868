#include "survey/quantities.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/text.h"
#include "survey/coverage.h"

namespace hairline {
namespace {

/// A flat face with a scale, or a photo with one that overlaps no other.
struct Panel {
  std::vector<std::pair<const SurveyPhoto*, Scale>> photos;
  cv::Size2d size;
  /// Each with its photo's place in `photos`.
  std::vector<std::pair<const SurveyCrack*, size_t>> cracks;
};

/// The panels of an element, by their first photo.
std::map<size_t, Panel> panels_of(const Survey& survey, size_t element, Quantities& result) {
  std::map<size_t, Panel> panels;
  std::map<size_t, size_t> panel_of_photo;
  size_t photos_left_out = 0;
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    const SurveyPhoto& photo = survey.photos[i];
    if (photo.element != element || !photo.inspected()) continue;
    if (photo.placement && !photo.placement->source.empty() && !survey.faces[*photo.face].size.empty()) {
      Panel& panel = panels[panel_of_photo[i] = survey.faces[*photo.face].photos[0]];
      panel.photos.emplace_back(&photo, *photo.placement);
      panel.size = survey.faces[*photo.face].size;
    } else if (!photo.face && photo.own_scale && !footprint(*photo.own_scale).empty()) {
      Scale placement = *photo.own_scale;
      const cv::Rect2d box = footprint(placement);
      placement.surface_from_ray = cv::Matx33d(1, 0, -box.x, 0, 1, -box.y, 0, 0, 1) * placement.surface_from_ray;
      panels[panel_of_photo[i] = i] = {.photos = {{&photo, placement}}, .size = box.size()};
    } else {
      ++photos_left_out;
    }
  }
  size_t cracks_left_out = 0;
  for (const SurveyCrack& crack : survey.cracks) {
    if (survey.photos[crack.photo()].element != element) continue;
    if (const auto found = panel_of_photo.find(crack.photo()); found != panel_of_photo.end()) {
      Panel& panel = panels[found->second];
      const auto own =
          std::ranges::find(panel.photos, &survey.photos[crack.photo()], [](const auto& p) { return p.first; });
      panel.cracks.emplace_back(&crack, own - panel.photos.begin());
    } else {
      ++cracks_left_out;
    }
  }
  if (photos_left_out > 0) {
    result.notes.push_back(std::format("leaves out {} with {}, for want of a scale or a flat face",
                                       count_of(photos_left_out, "photo"), count_of(cracks_left_out, "crack")));
  }
  return panels;
}

/// The states from best to worst. In a tally, one more place follows them, for what was not inspected.
std::vector<std::string> states_of(const Element& element) {
  std::vector<std::string> states;
  for (const Band& band : element.standards[0].bands) states.push_back(band.state);
  if (std::ranges::count(states, kStructuralReviewState) == 0) states.push_back(kStructuralReviewState);
  return states;
}

/// Twice the place of a crack's state. A crack with no state ranks between the best state and the next: the concrete
/// is not known to be sound there.
int rank_of(const SurveyCrack& crack, const std::vector<std::string>& states) {
  return crack.grade ? 2 * static_cast<int>(std::ranges::find(states, crack.grade->state) - states.begin()) : 1;
}

/// The rank of the worst crack in each cell, or -1.
cv::Mat1i worst_in_cells(const Panel& panel, cv::Size2d cell, const std::vector<std::string>& states) {
  constexpr double kMostCells = 50e6;
  const cv::Size2d cells(std::ceil(panel.size.width / cell.width), std::ceil(panel.size.height / cell.height));
  if (cells.area() > kMostCells) {
    throw UsageError(
        "{} would show a face of {:.0f} by {:.0f} m, which is over 50 million cells; check the unit of the scale, or "
        "give a larger 'cell'",
        panel.photos[0].first->file.name, panel.size.width / 1000, panel.size.height / 1000);
  }
  cv::Mat1i worst(cv::Size(cells), -1);
  for (const auto& [crack, photo] : panel.cracks) {
    const int rank = rank_of(*crack, states);
    for (const SampleLine& line : crack->lines) {
      for (const Sample& sample : line) {
        // A crack that may repeat falls in the same cells each time, so it counts once.
        const auto place = crack->face ? cv::Point2d(sample.place[0], sample.place[1])
                                       : panel.photos[photo].second.surface_at(sample.pixel);
        if (!place) continue;
        int& here = worst(std::clamp(cvFloor(place->y / cell.height), 0, worst.rows - 1),
                          std::clamp(cvFloor(place->x / cell.width), 0, worst.cols - 1));
        here = std::max(here, rank);
      }
    }
  }
  return worst;
}

/// The share of a box of the panel that lies within its photos' outline, and the share that they show usably.
std::pair<double, double> shares_in(cv::Rect2d box, const cv::Mat1b& coverage, cv::Size2d size) {
  const cv::Point2d zoom(coverage.cols / size.width, coverage.rows / size.height);
  const cv::Rect2d area(box.x * zoom.x, box.y * zoom.y, box.width * zoom.x, box.height * zoom.y);
  double inside = 0;
  double usable = 0;
  for (int y = cvFloor(area.y); y < std::min(coverage.rows, cvCeil(area.br().y)); ++y) {
    for (int x = cvFloor(area.x); x < std::min(coverage.cols, cvCeil(area.br().x)); ++x) {
      const double share = (cv::Rect2d(x, y, 1, 1) & area).area() / area.area();
      inside += coverage(y, x) > 0 ? share : 0;
      usable += coverage(y, x) == 255 ? share : 0;
    }
  }
  return {inside, usable};
}

void tally_panel(const Panel& panel, const Counting& counting, const std::vector<std::string>& states,
                 std::vector<double>& tally) {
  constexpr double kSeenShare = 0.5;
  const bool by_length = counting.measure == Measure::kLength;
  const cv::Size2d cell(by_length && counting.upright ? panel.size.width : counting.cell_mm,
                        by_length && !counting.upright ? panel.size.height : counting.cell_mm);
  const cv::Mat1i worst = worst_in_cells(panel, cell, states);
  const cv::Mat1b coverage = coverage_of(panel.photos, panel.size);
  for (int row = 0; row < worst.rows; ++row) {
    for (int column = 0; column < worst.cols; ++column) {
      const cv::Rect2d box = cv::Rect2d({column * cell.width, row * cell.height}, cell) & cv::Rect2d({}, panel.size);
      if (box.empty()) continue;
      const auto [inside, usable] = shares_in(box, coverage, panel.size);
      const double length = counting.upright ? box.height : box.width;
      const double amount = by_length ? length : inside * box.area();
      const double seen = !by_length ? usable * box.area() : usable > kSeenShare * inside ? length : 0;
      const int rank = worst(row, column);
      if (rank >= 2) {
        tally[rank / 2] += amount;
      } else {  // The rest of a cell with a hairline may still hide something worse.
        tally[0] += rank == 1 ? 0 : seen;
        tally.back() += rank == 1 ? amount : amount - seen;
      }
    }
  }
}

/// Makes the tally add up to the inventory's total. What the photos show beyond it comes off the best states first.
void fit_to_total(std::vector<double>& tally, double total, const Unit& unit, std::vector<std::string>& notes) {
  double left = total;
  double counted = 0;
  for (size_t i = tally.size() - 1; i-- > 0;) {
    counted += tally[i];
    left -= tally[i] = std::min(tally[i], left);
  }
  tally.back() = left;
  if (counted > 1.05 * total)
    notes.push_back(
        std::format("its photos show {}, more than its total; the best states were cut", unit.text(counted)));
}

Quantities count_element(const Survey& survey, size_t index) {
  const Element& element = survey.site.elements[index];
  const Counting& counting = element.counting;
  const std::vector<std::string> states = states_of(element);
  Quantities result{.element = index};
  int worst = -1;
  for (const SurveyCrack& crack : survey.cracks) {
    if (survey.photos[crack.photo()].element == index) worst = std::max(worst, rank_of(crack, states));
  }
  if (worst >= 0 && worst != 1) result.worst_state = states[worst / 2];

  std::vector<double> tally(states.size() + 1);
  if (counting.measure == Measure::kEach) {
    const bool seen = std::ranges::any_of(survey.photos, [&](const SurveyPhoto& photo) {
      return photo.element == index && photo.status == Status::kOk && photo.min_width_mm;
    });
    tally[worst >= 2 ? worst / 2 : seen && worst != 1 ? 0 : states.size()] = 1;
  } else {
    const std::map<size_t, Panel> panels = panels_of(survey, index, result);
    if (panels.empty() && !counting.total) return result;
    for (const auto& entry : panels) tally_panel(entry.second, counting, states, tally);
    const bool by_length = counting.measure == Measure::kLength;
    if (by_length && panels.size() > 1)
      result.notes.push_back(std::format("its {} faces are taken to lie end to end", panels.size()));
    if (counting.total) {
      fit_to_total(tally, *counting.total, by_length ? survey.units.extent : survey.units.area, result.notes);
    } else {
      result.notes.emplace_back("the total is only what was photographed");
    }
  }
  for (size_t i = 0; i < states.size(); ++i) result.in_state.emplace_back(states[i], tally[i]);
  result.not_inspected = tally.back();
  result.total = std::reduce(tally.begin(), tally.end());
  return result;
}

}  // namespace

void count_quantities(Survey& survey) {
  for (size_t i = 0; i < survey.site.elements.size(); ++i) {
    if (i > 0 || std::ranges::count(survey.photos, i, &SurveyPhoto::element) > 0)
      survey.quantities.push_back(count_element(survey, i));
  }
}

}  // namespace hairline
