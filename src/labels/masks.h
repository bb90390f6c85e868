#pragma once

#include "labels/labelled_set.h"

namespace hairline {

/// Reads a mask of the photo's `size` with cracks light on black, as 255 and 0. A pixel is crack from half of the
/// image's highest value up, so masks of 0 and 1, of 0 and 255 and of one colour all read alike.
cv::Mat1b read_mask(const fs::path& file, cv::Size size);
/// The same from the `bytes` of that file.
cv::Mat1b decode_mask(std::string_view bytes, const fs::path& file, cv::Size size);

/// 0 on the background, and elsewhere a class's position counted from 1. Where there are several `classes`, the file
/// holds those numbers, or their colours in Pascal VOC's palette.
cv::Mat1b read_class_mask(const fs::path& file, int classes);

/// One mark for each connected part of each class.
std::vector<Mark> trace_class_mask(const cv::Mat1b& classes);

/// Throws unless a mask is as large as its photo.
void require_mask_size(const fs::path& file, cv::Size mask, cv::Size photo);

/// Whether a file is an image that is mostly black, with few tones on it.
bool looks_like_mask(const fs::path& file);

/// The brightest channel of an encoded image. Empty where it cannot be decoded.
cv::Mat decode_brightness(std::string_view bytes);

}  // namespace hairline
