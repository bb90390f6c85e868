#include "survey/changes.h"

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hairline {
namespace {

constexpr double kMostShare = 2. / 3;

/// The other survey's cracks that run along this one, and do not merely cross it; by what they share, most first.
std::vector<std::pair<double, size_t>> companions(const FiledCrack& crack, const Counterpart& found,
                                                  const FiledSurvey& other) {
  constexpr double kCrossingPx = 40;
  const double pixel = std::max(found.own_pixel, found.other_pixel);
  std::vector<std::pair<double, size_t>> sharing;
  for (const auto& [index, length] : found.shared) {
    const FiledCrack& candidate = other.cracks[index];
    const double its_length = candidate.length / candidate.lines[0].pixel_size * found.other_pixel;
    if (length >
        std::min({kCrossingPx * pixel + 2 * crack.width.value_or(0), crack.length / 2, 0.8 * its_length + 8 * pixel}))
      sharing.emplace_back(length, index);
  }
  std::ranges::sort(sharing, std::greater());
  return sharing;
}

const Viewpoint& middle_of(const std::vector<Stretch>& stretches, Stretch::Finding finding) {
  std::vector<const Stretch*> found;
  for (const Stretch& stretch : stretches) {
    if (stretch.finding == finding) found.push_back(&stretch);
  }
  return found.at(found.size() / 2)->view;
}

std::string describe(Growth growth, const Unit& metric_unit, int pixel_decimals, const FiledCrack& crack) {
  const Unit unit = crack.metric ? metric_unit : Unit{"px", 1, pixel_decimals};
  return std::format("{} +- {}", unit.figure(growth.amount), unit.text(growth.uncertainty));
}

void judge_unmatched(Change& change, const Counterpart& found) {
  const double absent = found.length_of(Stretch::kAbsent);
  const double present = found.length_of(Stretch::kPresent);
  const double length = change.now->length;
  change.kind = absent >= kMostShare * length ? ChangeKind::kNew : ChangeKind::kFirstSeen;
  if (change.kind == ChangeKind::kNew) {
    change.reason = "the old photos would have shown it, and do not";
    change.view = middle_of(found.stretches, Stretch::kAbsent);
  } else if (present > length - absent - present) {
    change.reason = "the old photos show a line there, which was not listed";
    change.view = middle_of(found.stretches, Stretch::kPresent);
  } else {
    change.reason = change.view.other_photo ? "the old photos could not have shown enough of it"
                                            : "no old photo was found to show this place";
  }
  if (change.kind == ChangeKind::kFirstSeen && absent > 0.2 * length)
    change.reason += std::format("; {:.0f} % of it was not there", 100 * absent / length);
}

void judge_matched(Change& change, const Counterpart& found, const UnitSystem& units) {
  constexpr size_t kLeastPairs = 2;
  const FiledCrack& crack = *change.now;
  change.length = find_lengthening(found, change.shared_share * crack.length);
  std::vector<std::string> reasons;
  if (change.length->is_certain()) {
    change.kind = ChangeKind::kLonger;
    change.view = middle_of(found.stretches, Stretch::kAbsent);
    reasons.push_back("longer by " + describe(*change.length, units.length, 0, crack));
  }
  if (found.widths.size() >= kLeastPairs) {
    const auto [growth, at] = find_widening(found.widths);
    change.width = growth;
    if (growth.is_certain()) {
      change.kind = ChangeKind::kWider;
      change.view = at->view;
      reasons.insert(reasons.begin(), "wider by " + describe(growth, units.width, 1, crack));
    } else if (-growth.amount > growth.uncertainty) {
      reasons.push_back("narrower by " + describe({-growth.amount, growth.uncertainty}, units.width, 1, crack));
    }
  } else {
    reasons.emplace_back("its widths could not be compared");
  }
  if (const double unseen = found.length_of(Stretch::kUnseen); unseen > 0.2 * crack.length)
    reasons.push_back(std::format("the old photos could not have shown {:.0f} % of it", 100 * unseen / crack.length));
  change.reason = reasons.empty() ? "no growth beyond the uncertainty" : join(reasons, "; ");
}

Change judge_new_crack(const FiledCrack& crack, const Follower& follower, const FiledSurvey& before,
                       const UnitSystem& units) {
  Counterpart found = follower.follow(crack);
  Change change{.now = &crack, .view = follower.viewpoint(crack.photo, crack.widest)};
  for (const auto& [length, index] : companions(crack, found, before)) {
    change.before.push_back(&before.cracks[index]);
    change.shared_share += length / crack.length;
  }
  std::ranges::stable_partition(change.before, [](const FiledCrack* old) { return !old->rejected(); });
  change.before.empty() ? judge_unmatched(change, found) : judge_matched(change, found, units);
  change.stretches = std::move(found.stretches);
  return change;
}

Change judge_old_crack(const FiledCrack& crack, const Follower& follower, const FiledSurvey& now) {
  Counterpart found = follower.follow(crack);
  Change change{.kind = ChangeKind::kNotFound,
                .id = crack.id,
                .before = {&crack},
                .view = follower.viewpoint(crack.photo, crack.widest)};
  const double absent = found.length_of(Stretch::kAbsent);
  const double present = found.length_of(Stretch::kPresent);
  if (const auto others = companions(crack, found, now); !others.empty()) {
    const FiledCrack& other = now.cracks[others[0].second];
    change.kind = other.rejected() ? ChangeKind::kNotFound : ChangeKind::kUnchanged;
    change.reason = other.rejected() ? "the new review rejects it"
                                     : std::format("it is part of the new survey's crack {}", other.id);
  } else if (found.length_of(Stretch::kUnseen) > absent + present || found.stretches.empty()) {
    change.kind = ChangeKind::kNotCovered;
    change.reason = change.view.other_photo ? "the new photos could not have shown enough of it"
                                            : "no new photo was found to show this place";
  } else {
    change.reason = present > absent ? "the new photos still show a line there"
                                     : "the new photos show no line there; it may be repaired or hidden";
  }
  change.stretches = std::move(found.stretches);
  return change;
}

/// An old id goes to the crack that has most of that old crack.
void give_ids(Comparison& comparison, const FiledSurvey& before) {
  comparison.last_id = before.review ? before.review->last_number : 0;
  for (const FiledCrack& crack : before.cracks) comparison.last_id = std::max(comparison.last_id, crack.id);
  std::vector<Change*> order;
  for (Change& change : comparison.changes) {
    if (change.now != nullptr) order.push_back(&change);
  }
  const auto shared_px = [](const Change* c) { return c->shared_share * c->now->length / c->now->lines[0].pixel_size; };
  std::ranges::sort(order, {}, [&](const Change* change) { return std::pair(-shared_px(change), change->now->id); });
  std::set<size_t> taken;
  for (Change* change : order) {
    const auto free =
        std::ranges::find_if(change->before, [&](const FiledCrack* old) { return taken.insert(old->id).second; });
    change->id = free != change->before.end() ? (*free)->id : ++comparison.last_id;
  }
}

/// A crack that is found again only in part would otherwise read as unchanged, and as less severe than it was.
void note_missing_parts(Comparison& comparison) {
  std::map<const FiledCrack*, double> listed_mm;
  const auto each_pair = [&](const auto& visit) {
    for (Change& change : comparison.changes) {
      for (const FiledCrack* old : change.before) {
        if (change.now != nullptr && change.now->metric && old->metric && !old->rejected()) visit(change, *old);
      }
    }
  };
  each_pair([&](const Change& change, const FiledCrack& old) { listed_mm[&old] += change.now->length; });
  each_pair([&](Change& change, const FiledCrack& old) {
    const double share = listed_mm[&old] / comparison.scale_ratio.value_or(1) / old.length;
    if (share < kMostShare)
      change.reason += std::format("; only {:.0f} % of the old crack {} is listed now", 100 * share, old.id);
  });
}

void describe_alignment(Comparison& comparison, const Sheets& before, const Sheets& now, const Alignment& alignment) {
  const auto aligned = [](const Sheets& sheets, const Warps& warps) {
    size_t count = 0;
    for (size_t sheet = 0; sheet < warps.size(); ++sheet)
      count += warps[sheet].empty() ? 0 : sheets.photos_of(sheet).size();
    return count;
  };
  comparison.old_photos_aligned = aligned(before, alignment.from_old);
  comparison.new_photos_aligned = aligned(now, alignment.from_new);
  const auto in_mm = [](const Sheets& sheets, size_t sheet) {
    return sheets.is_flat(sheet) && !sheets.survey().photos[sheet].scale_source.empty();
  };
  for (size_t sheet = 0; sheet < alignment.from_old.size(); ++sheet) {
    for (const Warp& warp : alignment.from_old[sheet]) {
      if (!in_mm(before, sheet) || !in_mm(now, warp.whole().sheet)) continue;
      std::vector<double> ratios;
      for (const size_t photo : before.photos_of(sheet)) {
        const cv::Point2f middle = (before.box_of(photo).tl() + before.box_of(photo).br()) / 2;
        if (warp.near(middle)) ratios.push_back(std::sqrt(std::abs(cv::determinant(warp.whole().stretch_at(middle)))));
      }
      if (!ratios.empty() && std::abs(median(ratios) - 1) >= std::abs(comparison.scale_ratio.value_or(1) - 1))
        comparison.scale_ratio = median(ratios);
    }
  }
}

}  // namespace

Verdict Change::old_verdict() const {
  if (before.empty() || (now != nullptr && !is_as_reviewed())) return Verdict::kNone;
  const auto [least, most] = std::ranges::minmax(before, {}, [](const FiledCrack* old) { return old->review.verdict; });
  return least->rejected() == most->rejected() ? least->review.verdict : Verdict::kNone;
}

bool Change::stays_rejected() const {
  return now != nullptr && old_verdict() == Verdict::kRejected && now->review.verdict == Verdict::kNone;
}

Comparison compare_surveys(const Sheets& before, const Sheets& now, const Alignment& alignment,
                           const PatchSource& old_patches, const PatchSource& new_patches, const UnitSystem& units,
                           const Progress& progress) {
  Comparison comparison;
  std::vector<Change>& changes = comparison.changes;
  const auto judge_all = [&](const FiledSurvey& survey, const std::set<const FiledCrack*>& done, const auto& judge) {
    std::vector<const FiledCrack*> cracks;
    for (const FiledCrack& crack : survey.cracks) {
      if (!crack.rejected() && !done.contains(&crack)) cracks.push_back(&crack);
    }
    std::ranges::stable_sort(cracks, {}, &FiledCrack::photo);  // Pictures are then decoded about once.
    const size_t first = changes.size();
    changes.resize(first + cracks.size());
    if (!cracks.empty())
      parallel_for(cracks.size(), "Comparing cracks", progress,
                   [&](size_t i) { changes[first + i] = judge(*cracks[i]); });
  };
  const Follower back(now, before, alignment.from_new, new_patches, old_patches);
  judge_all(now.survey(), {},
            [&](const FiledCrack& crack) { return judge_new_crack(crack, back, before.survey(), units); });
  std::set<const FiledCrack*> found_again;
  for (const Change& change : changes) found_again.insert(change.before.begin(), change.before.end());
  const Follower forth(before, now, alignment.from_old, old_patches, new_patches);
  judge_all(before.survey(), found_again,
            [&](const FiledCrack& crack) { return judge_old_crack(crack, forth, now.survey()); });
  give_ids(comparison, before.survey());
  std::ranges::sort(changes, {}, [](const Change& change) { return std::pair(change.kind, change.id); });
  describe_alignment(comparison, before, now, alignment);
  note_missing_parts(comparison);
  return comparison;
}

}  // namespace hairline
