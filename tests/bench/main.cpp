#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/tables.h"

int main(int argc, char** argv) {
  using namespace throng::bench;
  CLI::App app("Measures the crowd: whole tables, or with --scene a single trial.", "throng-bench");
  std::vector<std::string> names;
  for (const Table& table : tables()) names.push_back(table.name);
  std::vector<std::string> chosen;
  app.add_option("table", chosen, "Which tables to print; all by default")
      ->check(CLI::IsMember(names));
  std::string chart;
  app.add_option("--chart", chart, "Draw the peers' costs to this SVG file");

  Trial trial;
  CLI::Option* scene = app.add_option("--scene", trial.scene, "Run just this scene")
                           ->check(CLI::IsMember(recipes()));
  const auto add = [&](const char* flag, auto& value, const char* help) {
    return app.add_option(flag, value, help)->needs(scene);
  };
  add("--engine", trial.engine, "Who runs it")->check(CLI::IsMember(engines()));
  add("--enemies", trial.enemies, "How many")->check(CLI::Range(25, 2'000'000));
  add("--threads", trial.threads, "Throng's threads")->check(CLI::Range(1, 256));
  add("--tick-rate", trial.tick_rate, "Ticks a second")->check(CLI::Range(10, 240));
  add("--runs", trial.runs, "Count each tick at its best of this many runs")
      ->check(CLI::Range(1, 100));
  add("--seconds", trial.seconds, "Stop this far into the scene")->check(CLI::Range(1, 3600));
  add("--picture", trial.picture, "Draw the last tick to this SVG file");
  CLI11_PARSE(app, argc, argv);

  try {
    if (*scene) {
      print_trial(trial);
      return 0;
    }
    for (const Table& table : tables()) {
      if (chosen.empty() || std::ranges::count(chosen, table.name) > 0) table.print(chart);
    }
  } catch (const std::exception& error) {
    std::cerr << "throng-bench: " << error.what() << '\n';
    return 1;
  }
}
