#pragma once

#include "world/world.h"

namespace throng {

namespace v1 {
class Command;
class CommandResult;
}  // namespace v1

// Carries out a command that concerns only the world. Throws BadCommand, having changed nothing, if
// a value is bad or the action is not one of those.
void run_world_command(const v1::Command& command, World& world, v1::CommandResult& result);

}  // namespace throng
