#!/bin/sh
# Runs first in a sandbox on Linux, and then becomes the program that its arguments name. The sandbox has a network of
# its own, so a loop stays behind that joins ports to the outside, as src/main/host/processes/sandbox/bridge.ts orders.
# Usage: inside.sh SOCAT PROXY_LOGIN [FOLDER_TO_MAKE]... -- PROGRAM [ARGUMENT]...

socat=$1
proxy="proxyport=${HTTP_PROXY##*:},proxyauth=$2,nodelay"
shift 2
while [ "$1" != -- ]; do
  mkdir -p "$1"
  shift
done
shift

obey() {
  while read -r order port target; do
    case $order in
    forward)
      "$socat" -t 30 "TCP4-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr,backlog=1024,nodelay" "PROXY:127.0.0.1:$target,$proxy" &
      eval "forwarder_$port=$!"
      ;;
    unforward) eval "kill \$forwarder_$port" ;;
    dial)
      "$socat" -t 30 "TCP4:127.0.0.1:$port,nodelay" "PROXY:127.0.0.1:$target,$proxy" ||
        "$socat" -t 30 "TCP6:[::1]:$port,nodelay" "PROXY:127.0.0.1:$target,$proxy" &
      ;;
    esac
  done
  # The orders end when the program is to stop. A signal from outside would kill it with no time to save its state.
  # This reaches only the sandbox's own processes, since it can see no others.
  [ "$SANDBOX_RUNTIME" = 1 ] && kill -TERM -1
}

(obey <&3 >/dev/null 2>&1 4<&- &)
# Says that the sandbox is up, and waits until the first ports are joined.
echo >&4
read -r _ <&4 || exit

# The runtime also lists the private networks here, which nothing inside can reach but through the proxy.
export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1
exec "$@" 3<&- 4<&-
