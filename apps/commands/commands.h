#pragma once

#include "command_line.h"

namespace hairline {

void add_inspect(CommandLine& line);
void add_diff(CommandLine& line);
void add_detect(CommandLine& line);
void add_calibrate(CommandLine& line);
void add_plan(CommandLine& line);
void add_simulate(CommandLine& line);
void add_eval(CommandLine& line);
void add_dataset(CommandLine& line);
void add_models(CommandLine& line);
void add_bench(CommandLine& line);

}  // namespace hairline
