# Finds a place for one room: on the fullest server that is in use, or else on a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: throng
      counters:
        rooms:
          minCount: 1  # One with no rooms is about to shut down.
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: throng
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  counters:
    rooms: {action: Increment, amount: 1}
