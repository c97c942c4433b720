#include "program/load_token.h"

#include <jwt.h>

#include <cstdlib>
#include <ctime>
#include <memory>
#include <stdexcept>

namespace throng::client {

std::string mint_token(const std::string& secret, const Options& client, double lifetime_seconds) {
  const auto check = [](bool done) {
    if (!done) throw std::runtime_error("cannot sign a join token");
  };
  jwt_t* jwt = nullptr;
  check(jwt_new(&jwt) == 0);
  const std::unique_ptr<jwt_t, decltype(&jwt_free)> owner(jwt, jwt_free);
  check(jwt_set_alg(jwt, JWT_ALG_HS256, reinterpret_cast<const unsigned char*>(secret.data()),
                    static_cast<int>(secret.size())) == 0);
  check(jwt_add_grant(jwt, "sub", client.name.c_str()) == 0);
  check(jwt_add_grant(jwt, "room", client.room.c_str()) == 0);
  check(jwt_add_grant(jwt, "role", client.role == Role::kPlayer ? "player" : "spectator") == 0);
  check(jwt_add_grant_int(jwt, "exp", std::time(nullptr) + std::lround(lifetime_seconds)) == 0);
  const std::unique_ptr<char, decltype(&std::free)> token(jwt_encode_str(jwt), std::free);
  check(token != nullptr);
  return token.get();
}

}  // namespace throng::client
