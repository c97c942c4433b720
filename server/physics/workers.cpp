#include "physics/workers.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <thread>

#ifndef THRONG_PLAIN_THREADS
#include <tbb/info.h>
#include <tbb/task_arena.h>
#endif

namespace throng {
namespace {

// About a millisecond. A tick is a dozen short parallel passes with serial gaps between them, and
// waking a thread for each, as tbb::parallel_for does, took up to half of a pass.
constexpr int kLingeringYields = 3000;

#ifdef THRONG_PLAIN_THREADS

struct Threads {
  explicit Threads(int wanted) : count(wanted) {}

  template <class Task>
  void start(Task task) {
    std::thread(task).detach();
  }

  int count;
};

#else

struct Threads {
  explicit Threads(int wanted)
      : count(std::min(wanted, tbb::info::default_concurrency())), arena(count) {}

  template <class Task>
  void start(Task task) {
    arena.enqueue(task);
  }

  int count;
  tbb::task_arena arena;
};

#endif

// The pieces of one pass that nobody has taken. The caller takes from the front and helpers from
// the back, so each core tends to get the same enemies in every pass, and finds them in its cache.
class Pieces {
 public:
  explicit Pieces(size_t count) : left_({0, static_cast<uint32_t>(count)}) {}

  std::optional<size_t> take(bool from_front) {
    for (Range left = left_.load(); left.first < left.end;) {
      const Range rest =
          from_front ? Range{left.first + 1, left.end} : Range{left.first, left.end - 1};
      if (left_.compare_exchange_weak(left, rest)) return from_front ? left.first : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Range {
    uint32_t first;
    uint32_t end;
  };
  std::atomic<Range> left_;
};

}  // namespace

struct Workers::Pool {
  struct Pass {
    void work(bool from_front) {
      while (const std::optional<size_t> i = pieces.take(from_front)) {
        call(context, *i * grain, std::min(count, (*i + 1) * grain));
      }
    }

    size_t count;
    size_t grain;
    const void* context;
    Call call;
    Pieces pieces{(count + grain - 1) / grain};
  };

  explicit Pool(int wanted) : threads(wanted) {}
  ~Pool() {
    closing = true;
    while (awake > 0) std::this_thread::yield();
  }

  void share(Pass& pass) {
    current = &pass;
    while (awake < threads.count - 1) {
      ++awake;
      threads.start([this] { help(); });
    }
    pass.work(true);
    current = nullptr;
    while (working > 0) std::this_thread::yield();
  }

  void help() {
    for (int idle = 0; idle < kLingeringYields && !closing; ++idle) {
      if (current != nullptr) {
        ++working;
        if (Pass* const pass = current) pass->work(false);
        --working;
        idle = 0;
      }
      std::this_thread::yield();
    }
    --awake;
  }

  Threads threads;
  std::atomic<bool> closing = false;
  std::atomic<bool> taken = false;
  std::atomic<Pass*> current = nullptr;
  std::atomic<int> awake = 0;
  std::atomic<int> working = 0;  // Helpers that may be looking at `current`.
};

Workers::Workers(int threads) : pool_(threads > 1 ? std::make_unique<Pool>(threads) : nullptr) {}

Workers::~Workers() = default;

void Workers::run(size_t count, size_t grain, const void* context, Call call) const {
  Pool::Pass pass{count, grain, context, call};
  // While another room has the helpers, this one works alone rather than wait.
  if (!pool_ || count <= grain || pool_->taken.exchange(true)) return pass.work(true);
  pool_->share(pass);
  pool_->taken = false;
}

}  // namespace throng
