#pragma once

#include <nanobind/nanobind.h>

#include "hairline/hairline.h"

/// The library's options as Python's keyword arguments.
namespace hairline::python {

/// None leaves an option at its default, and a list repeats it.
Options to_options(const nanobind::kwargs& keywords);

/// The keyword parameters of a signature, each led by a comma. The type stubs are made from it.
std::string keyword_parameters(std::string_view taker);

/// The part of a docstring that explains them.
std::string keyword_help(std::string_view taker);

}  // namespace hairline::python
