// Stands in for libFuzzer, so that any build can run a fuzz target: first on the given files and
// folders, then on mutations of them. The mutations are the same on every run, and stop after a
// few seconds. The last input tried is left in a file, for when it crashes.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "geometry/random.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<uint8_t>;

constexpr int kMaxMutations = 20'000;
constexpr std::chrono::seconds kMaxMutatingTime{3};

Bytes read(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void mutate(Bytes& input, const Bytes& donor, throng::Random& random) {
  if (input.empty() || donor.empty()) return;
  const auto below = [&](size_t limit) { return random.below(static_cast<uint32_t>(limit)); };
  const auto at = input.begin() + below(input.size());
  const auto from = donor.begin() + below(donor.size());
  const ptrdiff_t length = 1 + below(16);
  const uint32_t choice = below(8);
  if (choice == 0) {
    input.erase(at, at + std::min(length, input.end() - at));
  } else if (choice == 1) {
    input.insert(at, from, from + std::min(length, donor.end() - from));
  } else {
    *at = static_cast<uint8_t>(choice < 4 ? below(256) : *at ^ (1U << below(8)));
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<fs::path> paths;
  for (int i = 1; i < argc; ++i) {
    if (fs::is_regular_file(argv[i])) paths.emplace_back(argv[i]);
    if (!fs::is_directory(argv[i])) continue;
    for (const auto& entry : fs::directory_iterator(argv[i])) paths.push_back(entry.path());
  }
  if (paths.empty()) {
    std::cerr << "no inputs: name some files, or folders of them\n";
    return 2;
  }
  std::ranges::sort(paths);

  const std::string last_input = std::string(argv[0]) + ".last-input";
  std::cerr << "each input is first saved as " << last_input << "\n";
  const auto run = [&](const Bytes& input) {
    std::ofstream(last_input, std::ios::binary) << std::string(input.begin(), input.end());
    // A copy has no spare capacity, so that a sanitizer sees any read past its end.
    LLVMFuzzerTestOneInput(Bytes(input).data(), input.size());
  };
  std::vector<Bytes> seeds;
  for (const fs::path& path : paths) run(seeds.emplace_back(read(path)));

  throng::Random random(1);
  const auto any_seed = [&] { return seeds[random.below(static_cast<uint32_t>(seeds.size()))]; };
  const auto deadline = std::chrono::steady_clock::now() + kMaxMutatingTime;
  int mutations = 0;
  for (; mutations < kMaxMutations && std::chrono::steady_clock::now() < deadline; ++mutations) {
    Bytes input = any_seed();
    for (uint32_t n = 1 + random.below(4); n > 0; --n) mutate(input, any_seed(), random);
    run(input);
  }
  std::cerr << seeds.size() << " inputs and " << mutations << " mutations passed\n";
}
