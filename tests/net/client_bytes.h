#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/framing.h"
#include "throng/v1/throng.pb.h"

// What clients put on the wire.
namespace throng {

inline std::string hello(v1::Role role = v1::ROLE_PLAYER) {
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(1);
  message.mutable_hello()->set_role(role);
  return message.SerializeAsString();
}

inline std::string ping(double time = 1) {
  v1::ClientMessage message;
  message.mutable_ping()->set_client_time(time);
  return message.SerializeAsString();
}

inline std::string game_data(size_t bytes) {
  v1::ClientMessage message;
  message.mutable_game_data()->set_data(std::string(bytes, 'x'));
  return message.SerializeAsString();
}

inline std::string tcp_frame(std::string_view payload) {
  std::string frame;
  append_frame(frame, payload);
  return frame;
}

// The key is the example in RFC 6455.
inline std::string upgrade_request(const std::string& more_headers = "",
                                   const std::string& host = "game.example:7777") {
  return "GET / HTTP/1.1\r\nHost: " + host +
         "\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
         "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n" +
         more_headers + "\r\n";
}

// `first_byte` holds the final bit and the opcode: by default, a whole binary message.
inline std::string websocket_frame(std::string_view payload, uint8_t first_byte = 0x82) {
  constexpr std::string_view kMask = "\x13\x57\x9b\xdf";
  const int length_bytes = payload.size() < 126 ? 0 : payload.size() < 65536 ? 2 : 8;
  const size_t marker = length_bytes == 0 ? payload.size() : length_bytes == 2 ? 126 : 127;
  std::string frame = {static_cast<char>(first_byte), static_cast<char>(0x80 | marker)};
  for (int i = length_bytes - 1; i >= 0; --i) frame += static_cast<char>(payload.size() >> 8 * i);
  frame += kMask;
  for (size_t i = 0; i < payload.size(); ++i) frame += static_cast<char>(payload[i] ^ kMask[i % 4]);
  return frame;
}

}  // namespace throng
