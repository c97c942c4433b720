#include <fstream>
#include <nlohmann/json.hpp>

#include "replication/audience.h"

namespace throng {
namespace {

using nlohmann::json;

std::string read_source(const std::string& path) {
  std::ifstream file(THRONG_SOURCE_DIR "/" + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

v1::CompactSnapshot from_hex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  v1::CompactSnapshot snapshot;
  EXPECT_TRUE(snapshot.ParseFromString(bytes));
  return snapshot;
}

json rows(std::span<const compact::Entity> list) {
  json out = json::array();
  for (const compact::Entity& e : list) {
    out.push_back({e.id, e.x_steps, e.y_steps, e.target_player_id, e.health, e.kind, e.state,
                   e.heading_steps});
  }
  return out;
}

TEST(CompactDecoder, PassesTheSharedVectors) {
  const json cases = json::parse(read_source("tests/vectors/compact.json")).at("cases");
  ASSERT_GT(cases.size(), 20U);
  for (const json& each : cases) {
    SCOPED_TRACE(each.at("name").get<std::string>());
    compact::Decoder decoder;
    for (const json& step : each.at("steps")) {
      const v1::CompactSnapshot snapshot = from_hex(step.at("snapshot"));
      if (step.contains("malformed")) {
        EXPECT_THROW(decoder.apply(snapshot), compact::DecodeError);
        continue;
      }
      decoder.apply(snapshot);
      EXPECT_EQ(rows(decoder.enemies()), step.at("enemies"));
      EXPECT_EQ(rows(decoder.players()), step.at("players"));
      for (const uint32_t id : {1, 2}) {
        EXPECT_EQ(decoder.name(id), step.at("names").value(std::to_string(id), ""));
      }
    }
  }
}

TEST(CompactDecoder, TheProtocolPageShowsTheFirstVector) {
  std::string page = read_source("docs/protocol.md");
  std::erase_if(page, [](char c) { return c == ' ' || c == '\n'; });
  const json cases = json::parse(read_source("tests/vectors/compact.json")).at("cases");
  const v1::CompactList first = from_hex(cases[0]["steps"][0]["snapshot"]).enemies();
  const v1::CompactList second = from_hex(cases[0]["steps"][1]["snapshot"]).enemies();
  for (const std::string& field :
       {first.entered(), second.moves(), second.changes(), second.entered()}) {
    std::string hex;
    for (const unsigned char byte : field) {
      hex += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    EXPECT_NE(page.find(hex), std::string::npos) << hex;
  }
}

TEST(CompactDecoder, RefusesNamesWithoutEnd) {
  v1::CompactSnapshot many;
  for (uint32_t id = 0; id <= compact::kMaxNames; ++id) many.add_names()->set_id(id);
  EXPECT_THROW(compact::Decoder().apply(many), compact::DecodeError);

  v1::CompactSnapshot long_one;
  long_one.add_names()->set_name(std::string(compact::kMaxNameBytes + 1, 'x'));
  EXPECT_THROW(compact::Decoder().apply(long_one), compact::DecodeError);
}

}  // namespace
}  // namespace throng
