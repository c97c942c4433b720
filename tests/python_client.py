"""A blocking client, for the tests and benchmarks that are written in Python."""

import importlib
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

SCHEMA_FOLDER = Path(__file__).resolve().parents[1] / "proto/throng/v1"


def compile_schema(protoc: str, folder: Path) -> Any:
    subprocess.run([protoc, f"-I{SCHEMA_FOLDER}", f"--python_out={folder}", "throng.proto"],
                   check=True)
    sys.path.append(str(folder))
    return importlib.import_module("throng_pb2")


class Connection:
    def __init__(self, schema: Any, port: int, **hello: Any) -> None:
        self.schema = schema
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.stream = self.socket.makefile("rb")
        self.send(hello={"protocol_version": 1, **hello})
        self.welcome = self.receive("welcome")

    def close(self) -> None:
        self.stream.close()
        self.socket.close()

    def send(self, **body: Any) -> None:
        data = self.schema.ClientMessage(**body).SerializeToString()
        self.socket.sendall(len(data).to_bytes(4, "big") + data)

    def read_frame(self) -> bytes:
        prefix = self.stream.read(4)
        if not prefix:
            raise ConnectionError("the server closed the connection")
        return self.stream.read(int.from_bytes(prefix, "big"))

    def receive(self, body: str) -> Any:
        while True:
            message = self.schema.ServerMessage.FromString(self.read_frame())
            if message.HasField(body):
                return getattr(message, body)

    def command(self, **action: Any) -> Any:
        self.send(command=action)
        result = self.receive("command_result")
        assert not result.error, result.error
        return result
