#!/bin/sh
# Runs a command where nothing but loopback can be reached, if the system can arrange that.
if unshare --map-root-user --net ip link set lo up 2>/dev/null; then
  # Raising the interface takes root. The tests then run as an ordinary user, as the hosts usually do.
  exec unshare --map-root-user --net \
    sh -c 'ip link set lo up && exec unshare --map-user=1000 --map-group=1000 "$@"' sh "$@"
fi
echo "No network namespace here: only their settings keep the programs on loopback." >&2
exec "$@"
