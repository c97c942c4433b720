#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <thread>

namespace throng {

// Long enough for a loaded machine. Tests that pass never wait it out.
inline constexpr std::chrono::seconds kPatience{30};

template <class Condition>
bool eventually(const Condition& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

inline sockaddr_in loopback_address(uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// A blocking TCP socket that can reach only this machine.
class LoopbackSocket {
 public:
  LoopbackSocket() : LoopbackSocket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}
  explicit LoopbackSocket(int descriptor) : descriptor_(descriptor) {
    set(SO_SNDTIMEO, timeval{.tv_sec = kPatience.count()});
  }
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;
  ~LoopbackSocket() { close(descriptor_); }

  template <class Value>
  void set(int option, const Value& value) {
    setsockopt(descriptor_, SOL_SOCKET, option, &value, sizeof value);
  }

  bool connect(uint16_t port) {
    const sockaddr_in address = loopback_address(port);
    return ::connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }

  bool send(std::string_view bytes) {
    return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
           static_cast<ssize_t>(bytes.size());
  }

  // Empty if the time passes or the stream ends.
  std::string read_some(std::chrono::milliseconds patience = kPatience) {
    pollfd query{.fd = descriptor_, .events = POLLIN};
    if (poll(&query, 1, static_cast<int>(patience.count())) <= 0) return {};
    std::array<char, 65536> bytes;
    const ssize_t count = recv(descriptor_, bytes.data(), bytes.size(), 0);
    ended_ = count <= 0;
    return {bytes.data(), ended_ ? 0 : static_cast<size_t>(count)};
  }

  std::string read_to_end() {
    std::string all;
    for (std::string some; !(some = read_some()).empty();) all += some;
    return all;
  }

  bool ended() const { return ended_; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  bool ended_ = false;
};

// The whole response, head and body.
inline std::string http_exchange(uint16_t port, std::string_view request) {
  LoopbackSocket socket;
  return socket.connect(port) && socket.send(request) ? socket.read_to_end() : "";
}

inline std::string http_get(uint16_t port, const std::string& path) {
  return http_exchange(port, "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
}

}  // namespace throng
