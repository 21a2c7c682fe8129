"""A whole client, written from docs/protocol.md: 256 games of random legal moves.

pacman-gym serve --bind tcp://127.0.0.1:5555
python raw_client.py tcp://127.0.0.1:5555
"""

import itertools
import json
import sys
from typing import Any

import numpy as np
import zmq

GAMES = 256
socket = zmq.Context().socket(zmq.DEALER)
socket.rcvtimeo, socket.linger = 10_000, 0
socket.connect(sys.argv[1])
request_ids = itertools.count()


def call(*payload: bytes, **fields: Any) -> tuple[dict[str, Any], list[bytes]]:
    socket.send_multipart([json.dumps({"v": 1, "id": next(request_ids), **fields}).encode(), *payload])
    first, *frames = socket.recv_multipart()
    header = json.loads(first)
    if "error" in header:
        raise RuntimeError(header["error"]["message"])
    return header, frames


made = call(op="makeVec", env="PacMan-Classic-v0", count=GAMES)[0]
session, space = made["session"], made["observationSpace"]
_, frames = call(op="reset", session=session, seed=0)
random = np.random.default_rng(0)
for _step in range(100):
    masks = np.frombuffer(frames[4], np.uint8).reshape(GAMES, 5)
    actions = (random.random(masks.shape) * masks).argmax(axis=1)
    _, frames = call(actions.astype(np.uint8).tobytes(), op="step", session=session)

observations = np.frombuffer(frames[0], space["dtype"]).reshape(GAMES, *space["shape"])
infos = dict(zip(made["infoKeys"], np.frombuffer(frames[5], "<i4").reshape(-1, GAMES), strict=True))
print(f"observations: {observations.shape}, total score: {infos['score'].sum()}")
call(op="close", session=session)
