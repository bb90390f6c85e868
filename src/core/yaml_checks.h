#pragma once

#include <string>

namespace hairline {

/// Reads YAML without building it, and throws `YAML::Exception` at what is past the limits or would be misread in
/// silence. An alias counts as all that it stands for.
void check_yaml(const std::string& text);

}  // namespace hairline
