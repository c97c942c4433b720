#include "physics/workers.h"

#include <algorithm>

#ifdef THRONG_PLAIN_THREADS
#include <thread>
#include <vector>
#else
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace throng {

#ifdef THRONG_PLAIN_THREADS

struct Workers::Pool {
  explicit Pool(int count) : threads(count) {}

  template <class Piece>
  void run(size_t pieces, const Piece& piece) {
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (size_t first = 0; first < threads; ++first) {
      running.emplace_back([&, first] {
        for (size_t i = first; i < pieces; i += threads) piece(i);
      });
    }
  }

  size_t threads;
};

#else

struct Workers::Pool {
  explicit Pool(int threads) : arena(std::min(threads, tbb::info::default_concurrency())) {}

  template <class Piece>
  void run(size_t pieces, const Piece& piece) {
    // Isolated, so that a room that waits for its own pieces does not take on another room's.
    arena.execute([&] {
      tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, pieces, piece); });
    });
  }

  tbb::task_arena arena;
};

#endif

Workers::Workers(int threads) : pool_(threads > 1 ? std::make_unique<Pool>(threads) : nullptr) {}

Workers::~Workers() = default;

void Workers::run(size_t count, size_t grain, const void* context, Call call) const {
  const size_t pieces = (count + grain - 1) / grain;
  const auto piece = [&](size_t i) { call(context, i * grain, std::min(count, (i + 1) * grain)); };
  if (pool_ && pieces > 1) return pool_->run(pieces, piece);
  for (size_t i = 0; i < pieces; ++i) piece(i);
}

}  // namespace throng
