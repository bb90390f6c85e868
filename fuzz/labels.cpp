// Label files of each format, with their run lengths, and the marks that come of them.

#include <opencv2/core.hpp>
#include <regex>

#include "fuzz.h"
#include "labels/class_names.h"
#include "labels/formats.h"
#include "labels/outlines.h"

namespace hairline::fuzz {

std::vector<std::string> seeds() {
  const std::vector<std::string> classes = {"crack", "spall"};
  const LabelledPhoto photo{.marks = {{.parts = {{{1, 2}, {30.5, 4}, {20, 25}}}},
                                      {.label = 1, .is_box = true, .parts = {corners({5, 6, 10, 12})}}},
                            .frame = {40, 30},
                            .name = "a b.jpg"};
  return {yolo_text(photo),
          voc_text(photo, classes),
          coco_text({&photo}, classes),
          labelme_text(photo, classes),
          label_studio_text({&photo}, classes),
          R"(<annotation><object><name>a</name>
<polygon><x1>1</x1><y1>2</y1><x2>9</x2><y2>2</y2><x3>5</x3><y3>8</y3></polygon></object></annotation>)",
          R"({"images":[{"id":1,"file_name":"a"}],"categories":[{"id":1,"name":"c"}],"annotations":[
{"image_id":1,"category_id":1,"segmentation":{"size":[6,10],"counts":[2,40,8,1,2,3,4]}},
{"image_id":1,"category_id":1,"segmentation":{"size":[6,10],"counts":"2X18iNJ22"}}]})",
          R"({"imageData":"AAAA","shapes":[{"label":"a","shape_type":"circle","points":[[9,9],[12,9]],"group_id":1},
{"label":"a","shape_type":"linestrip","points":[[1,1],[20,9],[3,20]],"group_id":1},
{"label":"a","shape_type":"mask","points":[[1,1],[3,3]],"mask":"UDEgMiAyIDAgMSAxIDA="}]})",
          R"([{"annotation_id":1,"image":"/data/local-files/?d=a%20b.jpg","label":[
{"original_width":4,"original_height":3,"x":50,"y":50,"radiusX":10,"radiusY":5,"rotation":30,"ellipselabels":["a"]},
{"original_width":4,"original_height":3,"rle":[0,0,0,48,59,187,192,240,8,127,255],"brushlabels":["a"]}]}])"};
}

void read(std::string_view input) {
  // A mask of many megapixels is sound, but would take all the time. Tests hold the limit.
  static const std::regex large_mask("(size|original_)[^}]{0,30}[^.0-9]([0-9]{4}|[0-9.]{1,9}[eE])");
  if (std::regex_search(input.begin(), input.end(), large_mask)) return;
  const char* name = input.starts_with('<') ? "a.xml" : input.find('"') < input.size() ? "a.json" : "a.txt";
  const fs::path file = saved(name, input);
  attempt([&] { read_class_list({file}); });
  for (const Entry& entry : read_label_file(file).entries) {
    if (entry.holds_photo) attempt([&] { read_embedded_photo(file); });
    const cv::Size size = entry.frame.area() > 1 && entry.frame.area() < 10'000 ? entry.frame : cv::Size(40, 30);
    const LabelledPhoto photo{.marks = entry.marks, .frame = entry.frame == kFractions ? kFractions : size};
    for (const Shape& shape : read_shapes(photo, size)) {
      require(cv::checkRange(shape.outline) && overhang({shape.outline}, size) < 1);
    }
    attempt([&] { read_mask(photo, size); });
  }
}

}  // namespace hairline::fuzz
