#include <gmock/gmock.h>

#include <csignal>

#include "end_to_end/rig.h"

namespace throng::rig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Body = v1::ServerMessage;
using Event = v1::Event;

class Commands : public testing::Test {
 protected:
  void spawn(const std::string& position, const std::string& kind = "grunt") {
    director.command("spawn { kind: '" + kind + "' positions { " + position + " } }");
  }
  void step(int ticks) { director.command("step { ticks: " + std::to_string(ticks) + " }"); }
  v1::Snapshot inspect() { return director.command("inspect { all: true }").snapshot(); }
  v1::Enemy enemy() { return inspect().enemies().at(0); }

  Server server{{"--paused"}};
  Peer director = server.director();
};

TEST_F(Commands, SpawnInspectAndDespawn) {
  const auto spawned = director.command(
      "spawn { kind: 'grunt' heading: 1 positions [{x: 5 y: 6}, {x: 20.5 y: 2}, {x: 9 y: 9}] }");
  EXPECT_THAT(spawned.enemy_ids(), ElementsAre(1, 0, 2));
  EXPECT_EQ(director.command("inspect { enemy_ids: [2, 7] }").snapshot().enemies_size(), 1);
  director.command("despawn { enemy_ids: [2, 7] }");
  ASSERT_EQ(inspect().enemies_size(), 1);
  EXPECT_EQ(enemy().position().y(), 6);
  EXPECT_NEAR(enemy().heading(), 1, 1e-4);
}

TEST_F(Commands, SpawnManyFillsAnAreaOrACircle) {
  EXPECT_EQ(director.command("spawn_many { kind: 'grunt' count: 9 area: 'pen' }").enemy_ids_size(),
            9);
  director.command("spawn_many { kind: 'grunt' count: 5 centre { x: 15 y: 15 } radius: 2 }");
  const v1::Snapshot room = inspect();
  ASSERT_EQ(room.enemies_size(), 14);
  for (const v1::Enemy& spawned : room.enemies()) {
    EXPECT_NEAR(spawned.position().x(), spawned.id() <= 9 ? 4 : 15, 2.01);
  }
}

TEST_F(Commands, SetLuresDrawsEnemiesAndIsToldToSpectators) {
  Peer spectator = server.join("role: ROLE_SPECTATOR");
  spawn("x: 5 y: 5");
  director.command("set_lures { lures { id: 4 position { x: 15 y: 5 } } }");
  step(150);
  EXPECT_NEAR(enemy().position().x(), 14.6, 0.2);
  EXPECT_EQ(spectator.event(Event::kLures).lures().lures().at(0).id(), 4U);
  EXPECT_EQ(server.director().welcome.lures_size(), 1);
}

TEST_F(Commands, PushThrowsAnEnemy) {
  spawn("x: 5 y: 5");
  director.command("push { enemy_ids: 1 velocity { x: 6 } seconds: 0.5 }");
  step(30);
  EXPECT_NEAR(enemy().position().x(), 8, 0.25);
}

TEST_F(Commands, DamageAndHeal) {
  Peer player = server.join();
  spawn("x: 5 y: 5");
  director.command("damage { player_ids: 1 enemy_ids: 1 amount: 60 }");
  director.command("heal { player_ids: 1 enemy_ids: 1 amount: 10 }");
  EXPECT_EQ(player.event(Event::kHit).hit().damage(), 60U);
  EXPECT_EQ(inspect().players(0).health(), 50U);
  EXPECT_EQ(enemy().health(), 50U);
  director.command("damage { enemy_ids: 1 amount: 50 }");
  EXPECT_EQ(director.event(Event::kDeath).death().victim().enemy_id(), 1U);
  EXPECT_EQ(inspect().enemies_size(), 0);
}

TEST_F(Commands, TeleportCorrectsAPlayerWithoutAStep) {
  Peer player = server.join();
  spawn("x: 5 y: 5");
  director.command("teleport { who { player_id: 1 } position { x: 30 y: 4 } }");
  director.command("teleport { who { enemy_id: 1 } position { x: 35 y: 4 } }");
  const v1::Correction correction = player.next(Body::kCorrection).correction();
  EXPECT_EQ(correction.reason(), v1::CORRECTION_REASON_TELEPORTED);
  EXPECT_EQ(correction.position().x(), 30);
  EXPECT_EQ(enemy().position().x(), 35);
}

TEST_F(Commands, SetSpeedChangesWhatAMoveMayCover) {
  Peer player = server.join();
  director.command("set_speed { player_id: 1 speed: 20 }");
  EXPECT_EQ(player.event(Event::kSpeedChange).speed_change().speed(), 20);
  step(30);
  player.send("move { sequence: 1 position { x: 1 y: 1 } }");
  player.sync();
  EXPECT_EQ(inspect().players(0).position().x(), 1);
}

TEST_F(Commands, SetDoorLetsEnemiesThroughAndLateJoinersKnow) {
  Peer player = server.join();
  spawn("x: 25 y: 10");
  step(120);
  EXPECT_GT(enemy().position().x(), 21);
  director.command("set_door { name: 'gate' open: true }");
  step(150);
  EXPECT_LT(enemy().position().x(), 20);
  EXPECT_TRUE(player.event(Event::kBlocker).blocker().open());
  EXPECT_TRUE(server.join().welcome.blockers().at(0).open());
}

TEST_F(Commands, ABlockerStandsUntilItIsRemoved) {
  const std::string push = "push { enemy_ids: 1 velocity { x: 5 } seconds: 1 }";
  spawn("x: 5 y: 5");
  const uint32_t id = director.command("add_blocker { outline { xy: [7, 1, 7, 9] } }").blocker_id();
  director.command(push);
  step(30);
  EXPECT_LT(enemy().position().x(), 7);
  director.command("remove_blocker { id: " + std::to_string(id) + " }");
  director.command(push);
  step(30);
  EXPECT_GT(enemy().position().x(), 10);
  EXPECT_EQ(director.event(Event::kBlocker).blocker().id(), id);
  EXPECT_TRUE(director.event(Event::kBlocker).blocker().removed());
}

TEST_F(Commands, NoiseSendsAnEnemyToSearch) {
  spawn("x: 5 y: 5", "sentry");
  director.command("noise { position { x: 12 y: 5 } radius: 10 }");
  step(20);
  EXPECT_EQ(enemy().state(), v1::ENEMY_STATE_SEARCH);
}

TEST_F(Commands, ControlResumesAndPauses) {
  Peer player = server.join();
  EXPECT_TRUE(player.welcome.paused());
  director.command("control { action: CONTROL_ACTION_RESUME }");
  EXPECT_FALSE(player.event(Event::kRoomChange).room_change().paused());
  EXPECT_GT(player.snapshot().tick(), 0U);
  EXPECT_THAT(director.try_command("step { ticks: 1 }").error(), HasSubstr("paused"));

  director.command("control { action: CONTROL_ACTION_PAUSE }");
  const Event pause = player.event(Event::kRoomChange);
  EXPECT_TRUE(pause.room_change().paused());
  step(3);
  EXPECT_EQ(player.snapshot().tick(), pause.tick() + 3);
}

TEST_F(Commands, ControlResetsWhileIdsAndTicksGoOnRising) {
  Peer player = server.join();
  spawn("x: 5 y: 5");
  director.command("damage { player_ids: 1 amount: 5 }");
  step(4);
  director.command("control { action: CONTROL_ACTION_RESET }");
  EXPECT_TRUE(player.event(Event::kRoomChange).room_change().was_reset());
  spawn("x: 5 y: 5");
  const v1::Snapshot room = inspect();
  EXPECT_EQ(room.tick(), 4U);
  EXPECT_EQ(room.players(0).health(), 100U);
  ASSERT_EQ(room.enemies_size(), 1);
  EXPECT_EQ(room.enemies(0).id(), 2U);
}

TEST_F(Commands, GameDataGoesBothWays) {
  Peer first = server.join();
  Peer second = server.join();
  Peer spectator = server.join("role: ROLE_SPECTATOR");
  second.send("game_data { data: 'buy\\000\\377' player_id: 1 }");
  const v1::GameData request = director.next(Body::kGameData).game_data();
  EXPECT_EQ(request.data(), std::string("buy\0\377", 5));
  EXPECT_EQ(request.player_id(), 2U);

  director.command("send_data { player_ids: [2, 2, 9] data: 'sold' }");
  director.command("send_data { data: 'to all' }");
  EXPECT_EQ(second.next(Body::kGameData).game_data().data(), "sold");
  for (Peer* peer : {&first, &second, &spectator}) {
    EXPECT_EQ(peer->next(Body::kGameData).game_data().data(), "to all");
  }
}

TEST_F(Commands, ABadOneFailsWholeWithItsReason) {
  Peer player = server.join();
  spawn("x: 5 y: 5");
  const std::string before = inspect().DebugString();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no action"},
      {"spawn { kind: 'dragon' positions { x: 1 y: 1 } }", "dragon"},
      {"spawn { kind: 'grunt' positions [{x: 1 y: 1}, {x: nan}] }", "Spawn.positions"},
      {"spawn { kind: 'grunt' positions { x: 1 y: 1 } heading: inf }", "Spawn.heading"},
      {"spawn_many { kind: 'grunt' count: 2000000 }", "enemies"},
      {"spawn_many { kind: 'grunt' count: 1 area: 'moon' }", "moon"},
      {"spawn_many { kind: 'grunt' count: 1 radius: nan }", "SpawnMany.radius"},
      {"set_lures { lures { id: 1 position { y: -inf } } }", "Lure.position"},
      {"push { enemy_ids: 1 velocity { x: 2000 } seconds: 1 }", "speed"},
      {"push { enemy_ids: 1 seconds: nan }", "Push.seconds"},
      {"step { ticks: 100001 }", "100000"},
      {"damage { player_ids: [1, 9] enemy_ids: 1 amount: 5 }", "9"},
      {"heal { player_ids: 9 amount: 5 }", "9"},
      {"teleport { who { player_id: 1 } position { x: 20.5 y: 2 } }", "wall"},
      {"teleport { who { enemy_id: 1 } position { x: nan } }", "Teleport.position"},
      {"set_speed { player_id: 1 speed: nan }", "SetSpeed.speed"},
      {"set_door { name: 'hatch' }", "hatch"},
      {"add_blocker { outline { xy: [1, 1, 2] } }", "Outline.xy"},
      {"add_blocker { outline { xy: [1, 1, 2, nan] } }", "Outline.xy"},
      {"remove_blocker { id: 99 }", "99"},
      {"noise { radius: inf }", "Noise.radius"},
      {"control { action: 9 }", "Control.action"},
      {"send_data { data: '" + std::string(70'000, 'x') + "' }", "65536"},
  };
  for (const auto& [action, reason] : cases) {
    EXPECT_THAT(director.try_command(action).error(), HasSubstr(reason)) << action.substr(0, 80);
  }
  EXPECT_EQ(inspect().DebugString(), before);
}

TEST_F(Commands, ThousandsSentTogetherAreAnsweredInOrder) {
  std::string bytes;
  for (int id = 1; id <= 3000; ++id) {
    bytes += Peer::frame("command { id: " + std::to_string(id) + " step { ticks: 1 } }");
  }
  director.send_bytes(bytes);
  for (uint32_t id = 1; id <= 3000; ++id) {
    ASSERT_EQ(director.next(Body::kCommandResult).command_result().id(), id);
  }
}

TEST_F(Commands, ALongStepHoldsUpNeitherPongsNorOtherRoomsAndASignalInterruptsIt) {
  director.command("spawn_many { kind: 'grunt' count: 20000 }");
  director.command("set_lures { lures { id: 1 position { x: 10 y: 10 } } }");
  director.send("command { step { ticks: 100000 } }");
  wait_until("the Step to begin", [this] {
    director.send("ping {}");
    return director.next(Body::kPong).pong().tick() > 0;
  });
  server.director("room: 'other'").command("step { ticks: 10 }");
  server.signal(SIGINT);
  EXPECT_EQ(director.read().value().goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
  director.hang_up();
  EXPECT_EQ(server.wait(), 0);
}

TEST_F(Commands, TheExampleDirectorAwardsPointsAndOpensTheGate) {
  Process example(
      {THRONG_PYTHON, "-B", THRONG_EXAMPLE_DIRECTOR, "--port", std::to_string(server.port),
       "--door", "gate", "--goal", "20"},
      {"PYTHONPATH=" THRONG_PYTHON_SCHEMA, std::string("THRONG_DIRECTOR_TOKEN=") + kDirectorToken});
  example.wait_for_output("directing");
  Peer player = server.join();
  for (const std::string points : {"10", "20"}) {
    EXPECT_FALSE(server.director().welcome.blockers().at(0).open());
    spawn("x: 15 y: 10");
    player.send("attack { weapon: 0 heading: 0 }");
    player.sync();
    step(10);
    EXPECT_EQ(player.next(Body::kGameData).game_data().data(),
              R"({"player": 1, "points": )" + points + "}");
  }
  EXPECT_TRUE(player.event(Event::kBlocker).blocker().open());
  server.signal(SIGTERM);
  EXPECT_EQ(example.wait(), 0) << example.output();
}

}  // namespace
}  // namespace throng::rig
