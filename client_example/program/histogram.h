#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace throng::client {

// Durations, in fixed memory however long a test runs. All in milliseconds.
class Histogram {
 public:
  struct Summary {
    uint64_t count = 0;
    double p50 = 0;
    double p99 = 0;
    double worst = 0;
  };

  void add(double duration) {
    ++buckets_[static_cast<size_t>(std::clamp(duration / kBucketWidth, 0.0, kBuckets - 1.0))];
    ++count_;
    worst_ = std::max(worst_, duration);
  }

  Summary summary() const { return {count_, quantile(0.5), quantile(0.99), worst_}; }

 private:
  static constexpr double kBucketWidth = 0.25;
  static constexpr size_t kBuckets = 40'000;  // Ten seconds. The last takes all that are longer.

  // Rounded up, so that it never flatters.
  double quantile(double share) const {
    const auto wanted = static_cast<uint64_t>(std::ceil(share * static_cast<double>(count_)));
    uint64_t seen = 0;
    for (size_t i = 0; i + 1 < kBuckets; ++i) {
      seen += buckets_[i];
      if (seen >= wanted) return std::min(static_cast<double>(i + 1) * kBucketWidth, worst_);
    }
    return worst_;
  }

  std::vector<uint64_t> buckets_ = std::vector<uint64_t>(kBuckets);
  uint64_t count_ = 0;
  double worst_ = 0;
};

}  // namespace throng::client
