#pragma once

#include <list>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <thread>

#include "net/loopback.h"

namespace throng {

// Behaves as Agones documents its REST gateway, on a free loopback port.
class StandInSidecar {
 public:
  struct State {
    std::string state = "Scheduled";
    std::map<std::string, int> counters = {{"rooms", 0}, {"players", 0}};
    int capacity = 10;
    std::map<std::string, int> requests;  // By path.
    bool up = true;                       // While it is not, connections are closed unanswered.
  };

  StandInSidecar() {
    sockaddr_in address = loopback_address(0);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.descriptor(), generic, size) != 0) throw std::runtime_error("cannot bind");
    getsockname(listener_.descriptor(), generic, &size);
    port_ = ntohs(address.sin_port);
  }

  ~StandInSidecar() {
    shutdown(listener_.descriptor(), SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
  }

  uint16_t port() const { return port_; }

  // Until this, connections are refused.
  void start() {
    listen(listener_.descriptor(), 16);
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(listener_.descriptor(), nullptr, nullptr)) >= 0;) {
        serve(client);
      }
    });
  }

  State state() {
    const std::lock_guard lock(mutex_);
    return state_;
  }

  template <class Change>
  void change(const Change& change) {
    const std::lock_guard lock(mutex_);
    change(state_);
    if (!state_.up) watchers_.clear();
    publish();
  }

 private:
  void serve(int descriptor) {
    std::list<LoopbackSocket> client;
    LoopbackSocket& socket = client.emplace_back(descriptor);
    std::istringstream request(socket.read_some());
    std::string method;
    std::string path;
    if (!(request >> method >> path)) return;
    const std::string body = request.str().substr(request.str().find("\r\n\r\n") + 4);

    const std::lock_guard lock(mutex_);
    if (!state_.up) return;
    ++state_.requests[path];
    if (path == "/watch/gameserver") {
      socket.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
      watchers_.splice(watchers_.end(), client);
      return;
    }
    const int status = act(method, path, nlohmann::json::parse(body, nullptr, false));
    const std::string reply = path == "/gameserver" ? game_server().dump() : "{}";
    socket.send("HTTP/1.1 " + std::to_string(status) +
                " -\r\nContent-Length: " + std::to_string(reply.size()) + "\r\n\r\n" + reply);
  }

  int act(const std::string& method, const std::string& path, const nlohmann::json& body) {
    if (method == "GET") return path == "/gameserver" ? 200 : 404;
    if (!body.is_object()) return 400;
    if (method == "PATCH" && path.starts_with("/v1beta1/counters/")) {
      const auto counter = state_.counters.find(path.substr(path.rfind('/') + 1));
      if (counter == state_.counters.end()) return 404;
      const int count = std::stoi(body.at("count").get<std::string>());
      if (count > state_.capacity) return 400;
      counter->second = count;
    } else if (method == "POST" && (path == "/ready" || path == "/shutdown")) {
      state_.state = path == "/ready" ? "Ready" : "Shutdown";
    } else {
      return method == "POST" && path == "/health" ? 200 : 404;
    }
    publish();
    return 200;
  }

  nlohmann::json game_server() const {
    nlohmann::json object = {{"object_meta", {{"name", "local"}, {"generation", "1"}}},
                             {"status", {{"state", state_.state}}}};
    for (const auto& [name, count] : state_.counters) {
      object["status"]["counters"][name] = {{"count", std::to_string(count)},
                                            {"capacity", std::to_string(state_.capacity)}};
    }
    return object;
  }

  // Each line is cut across chunks, and follows lines that mean nothing.
  void publish() {
    const std::string lines = "{\"error\":{\"code\":14}}\n[1\n{\"result\":{\"status\":7}}\n" +
                              nlohmann::json{{"result", game_server()}}.dump() + "\n";
    for (size_t at = 0; at < lines.size(); at += 100) {
      const std::string piece = lines.substr(at, 100);
      std::ostringstream chunk;
      chunk << std::hex << piece.size() << "\r\n" << piece << "\r\n";
      for (LoopbackSocket& watcher : watchers_) watcher.send(chunk.str());
    }
  }

  LoopbackSocket listener_;
  uint16_t port_ = 0;
  std::mutex mutex_;
  State state_;
  std::list<LoopbackSocket> watchers_;
  std::thread thread_;
};

}  // namespace throng
