// The input is a stream of frames, each a CompactSnapshot, for one decoder.
#include <algorithm>
#include <cstdlib>

#include "proto/compact_decoder.h"
#include "proto/framing.h"
#include "throng/v1/throng.pb.h"

namespace {

using throng::compact::Entity;

void require_rising_ids(std::span<const Entity> list) {
  if (std::ranges::adjacent_find(list, std::greater_equal(), &Entity::id) != list.end()) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view input(reinterpret_cast<const char*>(data), size);
  throng::FrameReader reader;
  throng::compact::Decoder decoder;
  throng::v1::CompactSnapshot snapshot;
  bool failed = false;
  throng::Frame frame;
  while ((frame = reader.next(input, size)).status == throng::Frame::kComplete) {
    if (!snapshot.ParseFromArray(frame.payload.data(), static_cast<int>(frame.length))) continue;
    try {
      decoder.apply(snapshot);
    } catch (const throng::compact::DecodeError&) {
      failed = true;  // From here on, only memory safety is promised.
    }
    if (failed) continue;
    require_rising_ids(decoder.enemies());
    require_rising_ids(decoder.players());
  }
  return 0;
}
