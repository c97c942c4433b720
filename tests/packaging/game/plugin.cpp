#include <throng/client.h>

#include <chrono>
#include <iostream>
#include <thread>

int play(int port) {
  throng::client::Client client({.port = static_cast<uint16_t>(port), .timeout_seconds = 120});
  while (client.enemies().empty()) {
    client.update();
    if (client.status() == throng::client::Status::kClosed) {
      std::cerr << client.detail() << "\n";
      return 1;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::cout << "player " << client.self().id << " sees the horde\n";
  return 0;
}
