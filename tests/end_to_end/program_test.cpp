// throng-server as its operator sees it: flags, secrets, failures to start, and signals.
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "end_to_end/rig.h"

namespace throng::rig {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSecret = "THRONG_JOIN_SECRET=a secret of at least thirty-two bytes";

Words program(Words arguments) {
  arguments.insert(arguments.begin(), THRONG_SERVER_PROGRAM);
  return arguments;
}

void expect_one_line(const Words& arguments, const Words& variables, const std::string& cause) {
  Process process(program(arguments), variables);
  EXPECT_EQ(process.wait(), 1) << cause;
  EXPECT_THAT(process.output(), HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(process.output(), '\n'), 1) << process.output();
}

std::string mint(Words flags, const char* secret = kSecret) {
  flags.insert(flags.begin(), "token");
  return Process(program(flags), {secret}).wait_for_output("^(\\S+)\n");
}

TEST(Program, PrintsItsVersionAndAVariableForEveryFlag) {
  Process version(program({"--version"}));
  EXPECT_EQ(version.wait(), 0);
  EXPECT_THAT(version.output(), testing::MatchesRegex("throng-server [0-9.]+\n"));

  Process help(program({"--help"}));
  EXPECT_EQ(help.wait(), 0);
  const std::string text = help.output();
  size_t flags = 0;
  std::istringstream lines(text);
  for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
    if (!word.starts_with("--")) continue;
    ++flags;
    std::string name = word.substr(2);
    for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
    if (name != "VERSION") {
      EXPECT_THAT(text, HasSubstr("THRONG_" + name));
    }
  }
  EXPECT_GT(flags, 10U);
}

TEST(Program, AFlagBeatsItsVariable) {
  Server server({"--max-players", "1"}, {"THRONG_MAX_PLAYERS=0", "THRONG_MAX_SPECTATORS=0"});
  EXPECT_EQ(server.join().welcome.player_id(), 1U);
  EXPECT_EQ(server.knock("role: ROLE_SPECTATOR").goodbye().reason(), v1::GOODBYE_REASON_FULL);
}

TEST(Program, RunsTheDemoWorldWithoutAFile) {
  Process server(program({"--port", "0", "--http-port", "0", "--paused"}));
  Peer player(std::stoi(server.wait_for_output("serving the demo world .* port (\\d+),")));
  player.send("hello { protocol_version: 1 }");
  EXPECT_GT(player.read().value().welcome().enemy_kinds_size(), 0);
}

TEST(Program, WhatStopsItStartingGetsOneLine) {
  Server other;
  const std::string port = std::to_string(other.port);
  expect_one_line({THRONG_YARD_WORLD, "--port", port, "--http-port", "0"}, {}, port);
  expect_one_line({THRONG_YARD_WORLD, "--port", "0", "--http-port", port}, {}, port);
  expect_one_line({"no-such-world.toml"}, {}, "no-such-world.toml");
  expect_one_line({"--prot", "1"}, {}, "--prot");
  expect_one_line({"--port", "70000"}, {}, "0 to 65535");
  expect_one_line({"--max-rooms", "-1"}, {}, "--max-rooms");
  expect_one_line({"--drain-seconds", "nan"}, {}, "--drain-seconds");
  expect_one_line({}, {"THRONG_THREADS=many"}, "many");
  expect_one_line({}, {"THRONG_JOIN_SECRET="}, "THRONG_JOIN_SECRET is empty");
  expect_one_line({"token"}, {}, "THRONG_JOIN_SECRET");
}

TEST(Program, AdmitsNoDirectorWithoutAToken) {
  Server server({}, {"THRONG_DIRECTOR_TOKEN="});
  EXPECT_THAT(server.knock("role: ROLE_DIRECTOR").goodbye().detail(),
              HasSubstr("THRONG_DIRECTOR_TOKEN"));
}

TEST(Program, AdmitsOnlyTheTokensThatItsSecretMintedAndLogsNoSecret) {
  Server server({"--log-level", "debug"}, {kSecret});
  const std::string token = mint({"--identity", "u7", "--room", "crypt"});
  const std::string forged = mint({"--room", "crypt"}, "THRONG_JOIN_SECRET=another");
  for (const std::string& fields :
       {std::string("room: 'crypt'"), "room: 'crypt' token: '" + forged + "'",
        "token: '" + token + "'", "room: 'crypt' role: ROLE_SPECTATOR token: '" + token + "'"}) {
    EXPECT_EQ(server.knock(fields).goodbye().reason(), v1::GOODBYE_REASON_NOT_ALLOWED) << fields;
  }
  server.join("role: ROLE_SPECTATOR token: '" + mint({"--role", "spectator"}) + "'");
  Peer director = server.director("room: 'crypt'");
  Peer player = server.join("room: 'crypt' name: 'x\\nforged' token: '" + token + "'");
  EXPECT_EQ(director.event(v1::Event::kPresence).presence().identity(), "u7");

  server.wait_for_output("player 1 \"x\\?forged\" joined");
  for (const std::string& secret : {token, forged, player.welcome.resume_token(),
                                    std::string(kDirectorToken), std::string("thirty-two")}) {
    EXPECT_THAT(server.output(), Not(HasSubstr(secret)));
  }
}

TEST(Signals, SayGoodbyeAndExitWithZero) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Server server({"--drain-seconds", signal == SIGINT ? "1000" : "0"});
    Peer player = server.join();
    Peer director = server.director("room: 'other'");
    server.signal(signal);
    EXPECT_EQ(player.goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
    EXPECT_EQ(director.goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
    EXPECT_EQ(server.wait(), 0);
  }
}

TEST(Drain, RefusesNewPlayersAndEndsWithTheLastMatch) {
  Server server({"--drain-seconds", "1000", "--grace-seconds", "0.2"});
  Peer player = server.join();
  Peer director = server.director();
  server.signal(SIGTERM);
  server.wait_for_output("draining");
  EXPECT_EQ(server.knock().goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
  const uint32_t tick = director.command("inspect {}").snapshot().tick();
  wait_until("the match to go on", [&] { return player.snapshot().tick() > tick + 5; });

  player.hang_up();
  EXPECT_EQ(director.goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Drain, EndsWhenItsTimeIsUpOrOnASecondSignal) {
  for (const bool second_signal : {false, true}) {
    Server server({"--drain-seconds", second_signal ? "1000" : "0.2"});
    Peer player = server.join();
    server.signal(SIGTERM);
    server.wait_for_output("draining");
    if (second_signal) server.signal(SIGTERM);
    EXPECT_EQ(player.goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
    EXPECT_EQ(server.wait(), 0);
  }
}

}  // namespace
}  // namespace throng::rig
