#include "labels/find_labels.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/parallel.h"
#include "core/text.h"
#include "core/text_file.h"
#include "labels/class_names.h"
#include "labels/photo_index.h"

namespace hairline {
namespace {

using Names = std::vector<std::string>;

bool has_file_for_each_photo(LabelFormat format) {
  return format != LabelFormat::kCoco && format != LabelFormat::kLabelStudio;
}

std::string_view extension_of(LabelFormat format) {
  return format == LabelFormat::kVoc ? ".xml" : format == LabelFormat::kYolo ? ".txt" : ".json";
}

/// A message about a label file, from words that may start with a place in it.
std::string about_labels(const fs::path& file, std::string_view words) {
  const bool placed = std::ranges::any_of(std::array{"shape ", "task ", "image ", "annotation "},
                                          [&](const char* place) { return words.starts_with(place); });
  return placed ? std::format("{}, {}", file.string(), words) : about(file, words);
}

/// Turns the files of a set into its photos, step by step.
class Finder {
 public:
  Finder(const fs::path& input, const FindOptions& options) : input_(input), files_(input, options.photos) {
    contents_.resize(files_.texts.size());
    parallel_for(contents_.size(), [&](size_t i) { contents_[i] = read_label_file(files_.texts[i].path()); });
    found_.format = choose_format(options.format);
  }

  FoundLabels run() {
    const PhotoIndex index(files_.photos);
    choose_files(index);
    name_classes();
    claims_.resize(files_.photos.size());
    for (Source& source : sources_) {
      for (Entry& entry : source.content.entries) add(source, entry, index);
    }
    add_unclaimed_photos();
    std::erase_if(found_.set.photos, [&](const LabelledPhoto& photo) { return contested_.contains(photo.photo); });
    found_.set.has_outlines = std::ranges::none_of(
        found_.set.photos, [](const LabelledPhoto& photo) { return std::ranges::any_of(photo.marks, &Mark::is_box); });
    std::ranges::stable_sort(found_.set.photos, {},
                             [](const LabelledPhoto& photo) { return std::tie(photo.side, photo.name); });
    return std::move(found_);
  }

 private:
  struct Source {
    SetFile file;
    LabelFile content;
    const Names* listed;  ///< The nearest list of classes, which may be empty.
  };

  void report(const fs::path& file, std::string_view words, bool fatal) {
    found_.problems.push_back({file, about_labels(file, words), fatal});
  }

  LabelFormat choose_format(std::optional<LabelFormat> asked) {
    std::map<LabelFormat, fs::path> present;
    for (size_t i = 0; i < contents_.size(); ++i) {
      if (contents_[i].format && !present.contains(*contents_[i].format))
        present[*contents_[i].format] = files_.texts[i].path();
    }
    if (present.empty()) {  // Files that are all empty, or all wrong in the same way, still show their format by name.
      const PhotoIndex index(files_.photos);
      for (const SetFile& file : files_.texts) {
        if (!files_.masks.empty() || !lower_case(file.name).ends_with(".txt")) continue;
        if (present.empty() && !index.find(file, "", true).empty()) present[LabelFormat::kYolo] = file.path();
      }
    }
    if (files_.masks.empty() && files_.whole_folder && (asked ? asked == LabelFormat::kMasks : present.empty())) {
      files_.find_masks_by_content();
    }
    if (!files_.masks.empty()) present[LabelFormat::kMasks] = files_.masks[0].path();
    if (asked ? present.contains(*asked) : present.size() == 1) return asked.value_or(present.begin()->first);
    if (asked) throw Error("{} holds no labels in the format {}", input_, name_of(*asked));
    if (present.empty()) {
      for (size_t i = 0; i < contents_.size(); ++i) {
        if (!contents_[i].fault.empty()) throw Error("{}", about_labels(files_.texts[i].path(), contents_[i].fault));
      }
      throw Error(
          "{} is not a labelled set: it holds no Pascal VOC, YOLO, COCO, LabelMe or Label Studio labels, nor masks",
          input_);
    }
    Names examples;
    for (const auto& [format, file] : present)
      examples.push_back(std::format("{} ({})", name_of(format), file.string()));
    throw Error("{} holds labels in several formats: {}; give the folder or file of one, or convert it with --from",
                input_, join(examples));
  }

  const Names& listed_for(const SetFolder* folder) {
    if (const auto known = lists_.find(folder); known != lists_.end()) return known->second;
    Names names = read_class_list(folder->class_lists);
    if (found_.format == LabelFormat::kMasks) std::erase_if(names, is_background);
    return lists_[folder] = names.empty() && folder->parent != nullptr ? listed_for(folder->parent) : names;
  }

  void choose_files(const PhotoIndex& index) {
    if (found_.format == LabelFormat::kMasks) {
      for (const SetFile& file : files_.masks) {
        sources_.push_back({file, {}, &listed_for(file.folder)});
        sources_.back().content.entries.emplace_back();
      }
      return;
    }
    for (size_t i = 0; i < contents_.size(); ++i) {
      const SetFile& file = files_.texts[i];
      LabelFile& content = contents_[i];
      if (!content.format) {  // It is a bad label file only if it stands where a good one would.
        if (!lower_case(file.name).ends_with(extension_of(found_.format))) continue;
        if (has_file_for_each_photo(found_.format) ? index.find(file, "", true).empty() : content.fault.empty())
          continue;
        if (content.entries.empty() && content.fault.empty())
          content.fault = "not in the format " + name_of(found_.format);
      } else if (content.format != found_.format) {
        continue;
      }
      if (!content.fault.empty()) content.entries = {{.fault = content.fault}};
      sources_.push_back({file, std::move(content), &listed_for(file.folder)});
    }
  }

  /// The name of a label of a file; empty where it has none.
  [[nodiscard]] std::string class_name(const Source& source, size_t label) const {
    if (found_.format != LabelFormat::kYolo) return source.content.classes()[label];
    if (!source.listed->empty()) return (*source.listed)[label];
    return unnamed_ > 1 ? std::format("class{}", label) : "crack";
  }

  void name_classes() {
    const Names* last = nullptr;
    for (Source& source : sources_) {
      for (const std::string& name : source.content.classes()) {
        if (source.content.lists_classes) names_.add(name, true);
      }
      if (source.listed != std::exchange(last, source.listed) && !source.content.lists_classes) {
        for (const std::string& name : *source.listed) names_.add(name, true);
      }
      for (const std::string& name : source.content.classes()) names_.add(name, false);
      if (found_.format == LabelFormat::kMasks && source.listed->empty()) unnamed_ = 1;
      if (found_.format == LabelFormat::kYolo) count_yolo_classes(source);
    }
    for (int label = 0; label < unnamed_; ++label)
      names_.add(unnamed_ > 1 ? std::format("class{}", label) : "crack", true);
    found_.set.classes = names_.settle();
    if (found_.set.classes.empty()) found_.set.classes = {"crack"};
  }

  void count_yolo_classes(Source& source) {
    Entry& entry = source.content.entries[0];
    for (const Mark& mark : entry.marks) {
      if (source.listed->empty()) {
        unnamed_ = std::max(unnamed_, mark.label + 1);
      } else if (std::cmp_greater_equal(mark.label, source.listed->size()) && entry.fault.empty()) {
        entry.fault = std::format("{}: the class is {}, but the list of classes ends at {}", mark.place, mark.label,
                                  source.listed->size() - 1);
      }
    }
  }

  /// Gives the marks the set's labels in place of their file's.
  void relabel(const Source& source, Entry& entry) const {
    std::vector<Mark> kept;
    for (Mark& mark : entry.marks) {
      const std::string name = class_name(source, mark.label);
      if (is_background(name)) {
        entry.notes.push_back(std::format("{}: '{}' is no object, and is left out", mark.place, name));
      } else if (name.empty() && (found_.set.classes.size() > 1 || lower_case(found_.set.classes[0]) != "crack")) {
        entry.fault = mark.place + ": it has no class";
        return;
      } else {
        mark.label = name.empty() ? 0 : names_.label(name);
        kept.push_back(std::move(mark));
      }
    }
    entry.marks = std::move(kept);
  }

  void add(const Source& source, Entry& entry, const PhotoIndex& index) {
    const fs::path file = source.file.path();
    const bool one_photo = has_file_for_each_photo(found_.format);
    const std::vector<size_t> photos = index.find(source.file, entry.photo, one_photo);
    if (entry.fault.empty()) relabel(source, entry);
    for (const std::string& note : entry.notes) report(file, note, false);
    if (photos.size() > 1 && entry.fault.empty()) {
      entry.fault = std::format("the labels fit both {} and {}", files_.photos[photos[0]].path().string(),
                                files_.photos[photos[1]].path().string());
    }
    for (const size_t photo : photos) {
      claim(photo, file, photos.size() == 1 && entry.labelled);
    }
    if (!entry.fault.empty()) report(file, entry.fault, true);
    if (!entry.fault.empty() || !entry.labelled) return;

    LabelledPhoto photo{.source = file, .marks = std::move(entry.marks), .frame = entry.frame};
    if (found_.format == LabelFormat::kMasks) {
      if (*source.listed != *sources_[0].listed) {
        throw Error("{} has another list of classes than the masks before it; keep one for the set", file);
      }
      if (source.listed->size() > found_.set.classes.size())
        throw Error("the list of classes for {} names one twice, so its numbers are in doubt", file);
      photo.mask_classes = std::max(1, static_cast<int>(found_.set.classes.size()));
    }
    if (!photos.empty()) {
      locate(photo, files_.photos[photos[0]]);
    } else {
      std::ranges::replace(entry.photo, '\\', '/');
      const std::string written = entry.photo.substr(entry.photo.rfind('/') + 1);
      locate(photo, {source.file.folder,
                     written.find_first_not_of('.') == 0 ? written : fs::path(source.file.name).stem().string()});
      photo.photo.clear();
      photo.holds_photo = entry.holds_photo;
      if (!entry.holds_photo) {
        report(file,
               entry.photo.empty() ? "no photo has this name" : std::format("its photo {} is missing", entry.photo),
               true);
        if (photo.frame.empty() || photo.frame == kFractions) return;
      }
    }
    found_.set.photos.push_back(std::move(photo));
  }

  static void locate(LabelledPhoto& photo, const SetFile& file) {
    photo.photo = file.path();
    photo.side = file.folder->side;
    photo.name = file.folder->name + file.name;
  }

  void claim(size_t photo, const fs::path& file, bool alone) {
    Claim& claim = claims_[photo];
    if (alone && claim.alone) {
      const fs::path path = files_.photos[photo].path();
      report(file, std::format("{} is also labelled in {}", path.string(), claim.file.string()), true);
      contested_.insert(path);
    }
    claim = {file, alone || claim.alone};
  }

  /// YOLO writes no file for a photo with nothing in it. In the other formats such a photo may just not be done yet.
  void add_unclaimed_photos() {
    if (!files_.whole_folder) return;
    // Pictures in other folders, such as previews, are no part of the set.
    std::set<const SetFolder*> used;
    for (size_t i = 0; i < claims_.size(); ++i) {
      if (!claims_[i].file.empty()) used.insert(files_.photos[i].folder);
    }
    std::set<std::string> sides;
    for (const SetFolder* folder : used) sides.insert(folder->side);
    for (size_t i = 0; i < claims_.size(); ++i) {
      const SetFile& file = files_.photos[i];
      if (!claims_[i].file.empty() || !(file.folder->of_photos || used.contains(file.folder))) continue;
      const bool side_is_labelled = sides.contains(file.folder->side);
      if (found_.format == LabelFormat::kYolo && side_is_labelled) {
        locate(found_.set.photos.emplace_back(), file);
      } else if (found_.format == LabelFormat::kMasks && side_is_labelled) {
        found_.problems.push_back({file.path(), file.path().string() + " has no mask", true});
      } else {
        report(file.path(), "it has no labels, so it is left out", false);
      }
    }
  }

  struct Claim {
    fs::path file;
    bool alone = false;  ///< The file's labels are for this photo and no other.
  };

  fs::path input_;
  SetFiles files_;
  std::vector<LabelFile> contents_;
  std::vector<Source> sources_;
  std::map<const SetFolder*, Names> lists_;
  ClassNames names_;
  int unnamed_ = 0;  ///< How many classes are known only by number.
  std::vector<Claim> claims_;
  std::set<fs::path> contested_;
  FoundLabels found_;
};

}  // namespace

FoundLabels find_labels(const fs::path& folder_or_file, const FindOptions& options) {
  return Finder(folder_or_file, options).run();
}

}  // namespace hairline
