#!/bin/sh
# Runs a command in a network namespace that has only loopback.
# shellcheck disable=SC2016 # The inner shell expands them.
exec unshare --map-root-user --net sh -c 'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"' sh "$@"
