#!/bin/sh
# Runs a command, or else a shell, beside a real Slurm of one node, and stops that Slurm when the command ends:
#   scripts/local-slurm.sh lockbench sweep sweep.json --out sweep --slurm -- --wait
# It listens on the loopback address alone, accepts only its own key, and keeps all its state in a scratch folder.
# It needs Debian's slurm-wlm. With --check, it only says whether it could start.
set -eu
PATH=$PATH:/usr/sbin

fail() {
  echo "$1" >&2
  exit 1
}

for program in munged slurmctld slurmd sbatch; do
  command -v $program >/dev/null || fail "$program was not found. Install slurm-wlm."
done
# Slurm's daemons listen either on every address or on that of the machine's name.
node=$(hostname -s)
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }')
case $address in
127.*) ;;
*) fail "Slurm would listen on ${address:-no address}, since $(hostname) is not a loopback address in /etc/hosts." ;;
esac
[ "${1:-}" != --check ] || exit 0

state=$(mktemp -d)
daemons=
stop() {
  if [ -n "$daemons" ]; then
    scancel --quiet --full --signal=KILL --user="$(id -un)" 2>/dev/null || true
    wait_until 10 is_empty || true
    kill $daemons 2>/dev/null || true
    wait
  fi
  rm -rf "$state"
}
trap stop EXIT
trap 'exit 130' INT TERM HUP

wait_until() {
  deadline=$(($(date +%s) + $1))
  shift
  until "$@"; do
    [ "$(date +%s)" -lt "$deadline" ] || return 1
    sleep 0.2
  done
}
is_empty() { [ -z "$(squeue --noheader 2>/dev/null)" ]; }
is_ready() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
# In a session of its own, so that Ctrl-C in the command does not reach it.
start() {
  setsid "$@" </dev/null >>"$state/log" 2>&1 &
  daemons="$! $daemons"
}

ports=$(node -e '
  const listen = () => new Promise((done) => {
    const server = require("net").createServer().listen(0, process.argv[1], () => done(server.unref().address().port))
  })
  Promise.all([listen(), listen()]).then((ports) => console.log(ports.join(" ")))' "$address")

export SLURM_CONF="$state/slurm.conf"
mkdir "$state/controller" "$state/node"
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$node($address)
SlurmctldPort=${ports% *}
SlurmdPort=${ports#* }
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$node NodeAddr=$address CPUs=$(nproc) RealMemory=$(awk '/MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
PartitionName=local Nodes=$node Default=YES State=UP
CONF

# munged wants a socket that every user can reach, and --force lets it have one in this user's private folder.
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
start munged --foreground --force --socket="$state/munge.socket" --key-file="$state/munge.key" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed"
wait_until 10 test -S "$state/munge.socket" || fail "munged did not start: $(cat "$state/log")"
start slurmctld -D
start slurmd -D -N "$node"
wait_until 60 is_ready || fail "Slurm did not start: $(tail -n 20 "$state/log")"

[ $# -gt 0 ] || set -- "${SHELL:-sh}"
"$@"
