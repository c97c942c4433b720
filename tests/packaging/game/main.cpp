#include <string>

int play(int port);

int main(int argc, char** argv) { return argc == 2 ? play(std::stoi(argv[1])) : 2; }
