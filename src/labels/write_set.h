#pragma once

#include "core/progress.h"
#include "labels/formats.h"

namespace hairline {

/// Why a set cannot be written in a format without losing or inventing something; empty where it can.
std::string why_unfit(const LabelledSet& set, LabelFormat format);

/// Fills an empty `folder` with copies of the photos and their labels, each side in a folder of its own. The marks must
/// be in pixels and inside each photo's `frame`. A photo whose name is taken gains a number.
void write_labelled_set(LabelledSet set, LabelFormat format, const fs::path& folder, const Progress& progress);

}  // namespace hairline
