#include "rooms/join_token.h"

#include <jwt.h>

#include <charconv>
#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace throng {
namespace {

// Many times what the claims need. libjwt decodes a token on the stack.
constexpr size_t kMaxTokenBytes = 4096;

using Jwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;
using CString = std::unique_ptr<char, decltype(&std::free)>;

const unsigned char* key_of(std::string_view secret) {
  return reinterpret_cast<const unsigned char*>(secret.data());
}

// These two leave `out` alone if the claim is absent, and return false if it has another type.
bool read_claim(jwt_t* jwt, const char* name, std::string& out) {
  const char* text = jwt_get_grant(jwt, name);
  if (text == nullptr) return CString(jwt_get_grants_json(jwt, name), &std::free) == nullptr;
  out = text;
  return true;
}

// Read as JSON, because a time may have a fraction.
bool read_claim(jwt_t* jwt, const char* name, double& out) {
  const CString json(jwt_get_grants_json(jwt, name), &std::free);
  if (!json) return true;
  const std::string_view text = json.get();
  return std::from_chars(text.data(), text.data() + text.size(), out).ec == std::errc();
}

}  // namespace

std::string mint_join_token(const JoinClaims& claims, std::string_view secret) {
  jwt_t* raw = nullptr;
  if (jwt_new(&raw) != 0) throw std::bad_alloc();
  const Jwt jwt(raw, &jwt_free);
  const bool filled =
      jwt_set_alg(raw, JWT_ALG_HS256, key_of(secret), static_cast<int>(secret.size())) == 0 &&
      jwt_add_grant(raw, "sub", claims.identity.c_str()) == 0 &&
      jwt_add_grant(raw, "room", claims.room.c_str()) == 0 &&
      jwt_add_grant(raw, "role", claims.role.c_str()) == 0 &&
      jwt_add_grant_int(raw, "exp", static_cast<long>(claims.expires)) == 0 &&
      (claims.not_before == 0 ||
       jwt_add_grant_int(raw, "nbf", static_cast<long>(claims.not_before)) == 0);
  const CString text(filled ? jwt_encode_str(raw) : nullptr, &std::free);
  if (!text) throw std::runtime_error("cannot make a token: its identity and room must be UTF-8");
  return text.get();
}

TokenReading read_join_token(const std::string& token, std::string_view secret) {
  if (token.empty()) return {.problem = "this server needs a join token in Hello.token"};
  if (token.size() > kMaxTokenBytes) return {.problem = "the join token is over 4096 bytes long"};

  jwt_t* raw = nullptr;
  const bool decoded =
      token.find('\0') == std::string::npos &&
      jwt_decode(&raw, token.c_str(), key_of(secret), static_cast<int>(secret.size())) == 0;
  const Jwt jwt(raw, &jwt_free);
  if (!decoded || jwt_get_alg(raw) != JWT_ALG_HS256) {
    return {.problem = "the join token is not a JWT signed with HS256 and this server's secret"};
  }

  JoinClaims claims;
  if (!read_claim(raw, "sub", claims.identity) || claims.identity.empty()) {
    return {.problem = "the join token needs a string in \"sub\""};
  }
  if (!read_claim(raw, "exp", claims.expires) || claims.expires == 0) {
    return {.problem = "the join token needs a number in \"exp\""};
  }
  if (!read_claim(raw, "nbf", claims.not_before)) {
    return {.problem = "the join token's \"nbf\" must be a number"};
  }
  if (!read_claim(raw, "room", claims.room) || !read_claim(raw, "role", claims.role)) {
    return {.problem = "the join token's \"room\" and \"role\" must be strings"};
  }
  return {.claims = std::move(claims)};
}

}  // namespace throng
