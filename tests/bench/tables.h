#pragma once

#include <span>
#include <string>

#include "bench/trial.h"

// Each prints Markdown.
namespace throng::bench {

struct Table {
  std::string name;
  void (*print)(const std::string& chart_file);
};
std::span<const Table> tables();

// Everything that was measured in one trial.
void print_trial(const Trial& trial);

}  // namespace throng::bench
