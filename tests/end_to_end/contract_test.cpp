// What each kind of misbehaving client gets, and that it costs nobody else anything.
#include <gmock/gmock.h>

#include "end_to_end/rig.h"

namespace throng::rig {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Body = v1::ServerMessage;

std::string hello(const std::string& fields = "") {
  return Peer::frame("hello { protocol_version: 1 " + fields + " }");
}

std::string director_hello() {
  return hello("role: ROLE_DIRECTOR token: '"s + kDirectorToken + "'");
}

std::string repeated(const std::string& bytes, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += bytes;
  return all;
}

// The bytes that a client sends, and a part of the Goodbye's detail.
using Offences = std::vector<std::pair<std::string, std::string>>;

void expect_goodbyes(v1::GoodbyeReason reason, const Offences& offences) {
  Server server;
  Peer bystander = server.join();
  for (const auto& [bytes, cause] : offences) {
    Peer offender = server.connect();
    offender.send_bytes(bytes);
    const v1::Goodbye goodbye = offender.goodbye();
    EXPECT_EQ(goodbye.reason(), reason) << cause;
    EXPECT_THAT(goodbye.detail(), HasSubstr(cause));
  }
  bystander.sync();
  wait_until("the offenders to vanish", [&] { return bystander.snapshot().players_size() == 1; });
}

TEST(Contract, AnUnknownBodyIsSkipped) {
  Server server;
  Peer peer = server.join();
  peer.send_bytes("\0\0\0\5\xE2\x3E\x02\x08\x01"s + "\0\0\0\0"s);  // Field 1004, and no field.
  peer.send("ping { client_time: 2.5 }");
  EXPECT_EQ(peer.next(Body::kPong).pong().client_time(), 2.5);
}

TEST(Contract, BadMessages) {
  expect_goodbyes(
      v1::GOODBYE_REASON_BAD_MESSAGE,
      {{"\0\0\0\2\xFF\xFF"s, "not a ClientMessage"},
       {hello() + "\0\1\0\1"s, "65536"},
       {director_hello() + "\0\x40\0\1"s, "4194304"},
       {Peer::frame("ping {}"), "Hello"},
       {hello() + hello(), "twice"},
       {hello("role: 9"), "Hello.role"},
       {hello("encoding: 9"), "Hello.encoding"},
       {hello("name: '" + std::string(65, 'n') + "'"), "Hello.name"},
       {hello() + Peer::frame("move { sequence: 1 position { x: nan } }"), "Move.position"},
       {hello() + Peer::frame("move { sequence: 1 heading: inf }"), "Move.heading"},
       {hello() + Peer::frame("attack { heading: nan }"), "Attack.heading"},
       {director_hello() + Peer::frame("set_view { centre { y: inf } }"), "SetView.centre"},
       {director_hello() + Peer::frame("set_view { radius: -1 }"), "SetView.radius"}});
}

TEST(Contract, AnotherVersion) {
  expect_goodbyes(v1::GOODBYE_REASON_BAD_VERSION,
                  {{Peer::frame("hello {}"), "not 0"},
                   {Peer::frame("hello { protocol_version: 2 role: 9 }"), "not 2"}});
}

TEST(Contract, WhatARoleDoesNotAllow) {
  const std::string spectator = hello("role: ROLE_SPECTATOR");
  expect_goodbyes(v1::GOODBYE_REASON_NOT_ALLOWED,
                  {{hello("role: ROLE_DIRECTOR token: 'guess'"), "token"},
                   {hello() + Peer::frame("command {}"), "Command"},
                   {spectator + Peer::frame("command {}"), "Command"},
                   {spectator + Peer::frame("move {}"), "Move"},
                   {director_hello() + Peer::frame("move {}"), "Move"},
                   {spectator + Peer::frame("attack {}"), "Attack"},
                   {spectator + Peer::frame("game_data {}"), "GameData"},
                   {hello() + Peer::frame("set_view {}"), "SetView"}});
}

TEST(Contract, TooManyMessages) {
  expect_goodbyes(v1::GOODBYE_REASON_TOO_MANY_MESSAGES,
                  {{hello() + repeated(Peer::frame("ping {}"), 20'000), "300"}});
}

TEST(Contract, APausedRoomAndADirectorHaveNoRateLimit) {
  const std::string burst = repeated(Peer::frame("ping {}"), 2000);
  for (const bool paused : {true, false}) {
    Server server({}, {paused ? "THRONG_PAUSED=true" : "THRONG_PAUSED=false"});
    Peer peer = server.connect();
    peer.send_bytes((paused ? hello() : director_hello()) + burst);
    EXPECT_EQ(peer.read().value().welcome().paused(), paused);
    for (int i = 0; i < 2000; ++i) peer.next(Body::kPong);
  }
}

TEST(Contract, NoHelloTimesOut) {
  Server server({"--hello-seconds", "0.1"});
  EXPECT_EQ(server.connect().goodbye().reason(), v1::GOODBYE_REASON_TIMED_OUT);
}

TEST(Contract, SilenceTimesOutAndThePlayerMayResume) {
  Server server({"--silence-seconds", "0.2"});
  Peer player = server.join();
  EXPECT_EQ(player.goodbye().reason(), v1::GOODBYE_REASON_TIMED_OUT);
  EXPECT_TRUE(
      server.join("resume_token: '" + player.welcome.resume_token() + "'").welcome.resumed());
}

TEST(Contract, SilenceIsNotCountedWhileAReplyIsOwed) {
  Server server({"--paused", "--silence-seconds", "0.2"});
  Peer director = server.connect();
  director.send_bytes(director_hello() +
                      Peer::frame("command { spawn_many { kind: 'grunt' count: 20000 } }") +
                      Peer::frame("command { set_lures { lures { position { x: 9 y: 9 } } } }") +
                      Peer::frame("command { step { ticks: 100000 } }"));
  director.next(Body::kWelcome);
  for (int i = 0; i < 2; ++i) server.join("room: 'quiet'").goodbye();
  EXPECT_NO_THROW(director.sync());
}

// Fills the kernel's buffers, and then the server's queue, until the player is dropped.
v1::Goodbye bury_a_player(const Words& flags) {
  Server server(flags);
  Peer director = server.director();
  Peer player = server.join();
  const std::string action = "send_data { data: '" + std::string(60'000, 'x') + "' }";
  for (int i = 0; i < 200; ++i) director.command(action);
  EXPECT_EQ(director.event(v1::Event::kPresence).presence().change(), v1::PRESENCE_CHANGE_JOINED);
  EXPECT_EQ(director.event(v1::Event::kPresence).presence().change(), v1::PRESENCE_CHANGE_DROPPED);
  return player.goodbye();
}

TEST(Contract, LettingMessagesPileUpIsTooSlow) {
  const v1::Goodbye goodbye = bury_a_player({});
  EXPECT_EQ(goodbye.reason(), v1::GOODBYE_REASON_TOO_SLOW);
  EXPECT_THAT(goodbye.detail(), HasSubstr("4194304"));
}

TEST(Contract, ReadingNothingIsTooSlow) {
  const v1::Goodbye goodbye =
      bury_a_player({"--unread-seconds", "1", "--max-queued-bytes", "100000000"});
  EXPECT_EQ(goodbye.reason(), v1::GOODBYE_REASON_TOO_SLOW);
  EXPECT_THAT(goodbye.detail(), HasSubstr("1 s"));
}

TEST(Play, MovesAreAcceptedOrCorrectedOnce) {
  Server server;
  Peer player = server.join("name: 'walker'");
  EXPECT_EQ(player.welcome.tick_rate(), 30U);
  EXPECT_EQ(player.welcome.level().bottom_right().x(), 40);
  EXPECT_EQ(player.welcome.position().x(), 10);
  player.send("move { sequence: 1 position { x: 10.1 y: 10 } }");
  player.send("move { sequence: 2 position { x: 39 y: 10 } }");
  player.send("move { sequence: 3 position { x: 39 y: 11 } }");
  const v1::Correction correction = player.next(Body::kCorrection).correction();
  EXPECT_EQ(correction.sequence(), 2U);
  EXPECT_EQ(correction.position().x(), 10.1F);

  player.send("move { sequence: 4 correction_id: 1 position { x: 10 y: 10 } }");
  Body message;
  while (message.snapshot().last_move_sequence() != 4) {
    message = player.read().value();
    ASSERT_FALSE(message.has_correction());
  }
  EXPECT_EQ(message.snapshot().players().at(0).position().x(), 10);
  EXPECT_EQ(message.snapshot().players(0).name(), "walker");
}

TEST(Play, ASpectatorSetsItsView) {
  Server server({"--paused"});
  Peer director = server.director();
  Peer spectator = server.join("role: ROLE_SPECTATOR");
  director.command("spawn { kind: 'grunt' positions [{x: 2 y: 2}, {x: 38 y: 2}] }");
  for (const auto& [radius, seen] : {std::pair{"5", 1}, {"0", 2}}) {
    spectator.send("set_view { centre { x: 2 y: 2 } radius: "s + radius + " }");
    spectator.sync();
    director.command("step { ticks: 1 }");
    EXPECT_EQ(spectator.snapshot().enemies_size(), seen);
  }
}

}  // namespace
}  // namespace throng::rig
