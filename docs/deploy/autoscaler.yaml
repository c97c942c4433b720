# Keeps space for 40 more rooms, up to 25,000 rooms in all: 100,000 players in fours.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: throng
spec:
  fleetName: throng
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 40
      minCapacity: 40
      maxCapacity: 25000
