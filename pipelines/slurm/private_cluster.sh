#!/usr/bin/env bash
# Starts a private one-node Slurm cluster on loopback, runs a command against it, and stops it.
#
#   private_cluster.sh [COMMAND...]
#
# With no command it runs the two loops at a small size, as a test. `private_cluster.sh bash` gives a shell.
# The cluster runs as you, and leaves any other Slurm on the machine alone. It claims 8 processors and one GPU,
# whatever there really is. Jobs in the partition `urgent` pre-empt those in `main`.
#
# Needs Debian's slurm-wlm, munge and libnss-wrapper.
set -euo pipefail
# shellcheck source=pipelines/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
[[ ${1:-} != --help && ${1:-} != -h ]] || { usage && exit; }

PATH+=:/usr/sbin
for program in munged mungekey slurmctld slurmd sbatch ss; do
  command -v $program >/dev/null || fail "$program is missing; install slurm-wlm, munge and iproute2" 1
done
# Slurm listens on every address, or else on that of the machine's name. So its daemons are told another name.
on_loopback=(env -u HOSTNAME LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_HOSTNAME=localhost)
# shellcheck disable=SC2016
[[ $("${on_loopback[@]}" bash -c 'echo "$HOSTNAME"' 2>/dev/null) == localhost ]] || fail "libnss-wrapper is missing; install it" 1

# For the length of a socket's path, this ignores TMPDIR.
home=$(mktemp -d /tmp/coppice-slurm.XXXXXX)
chmod 755 "$home"
daemons=()
stop() {
  if ((${#daemons[@]} == 3)); then
    timeout 10 scancel --me || true
    for _ in {1..50}; do [[ -n $(timeout 2 squeue --noheader) ]] || break && sleep 0.2; done
  fi
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$home" "$submitted"
}
trap stop EXIT

port=$((20000 + RANDOM % 10000))
while [[ -n $(ss -Hltn "sport = :$port or sport = :$((port + 1))") ]]; do port=$((port + 2)); done

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$home/slurm.conf COPPICE_POLL_SECONDS=0.5
cat >"$SLURM_CONF" <<END
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=$(awk '/MemTotal/ { print int($2 / 1024) }' /proc/meminfo) Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES PriorityTier=1
PartitionName=urgent Nodes=localhost PriorityTier=2 PreemptMode=OFF
END
echo "Name=gpu File=/dev/null" >"$home/gres.conf"
mkdir "$home/state" "$home/spool"

start() {
  "$@" </dev/null >>"$home/daemons.log" 2>&1 &
  daemons+=($!)
}

await() {
  for _ in {1..150}; do
    if "$@" 2>/dev/null; then return; fi
    sleep 0.2
  done
  tail -n 20 "$home/daemons.log" >&2
  fail "the cluster did not start" 1
}

is_idle() { [[ $(sinfo --noheader --partition=main --format=%T) == idle ]]; }

mungekey --create --keyfile="$home/munge.key"
start munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" --origin=127.0.0.1
await test -S "$home/munge.socket"
start "${on_loopback[@]}" slurmctld -D
start "${on_loopback[@]}" slurmd -D -N localhost
await is_idle

if (($# > 0)); then
  "$@"
  exit
fi
cd "$home"
"$folder_of_scripts/guide_loop.sh" -o guide --cpu --wait --shards 2 --train "--epochs 2 --updates 50" \
  --train-set "sokoban --size 7 --boxes 2 -n 200" --test-set "sokoban --size 8 --boxes 3 -n 20" >/dev/null
cat guide/results.txt
"$folder_of_scripts/ppo_loop.sh" -o ppo --cpu --wait --shards 2 --rounds 2 --train-set "cartpole -n 20" >/dev/null
expand-trees --model ppo/policy-2.pbz --each-checkpoint --no-trees ppo/train.pbz | evaluate
echo "Both loops ran."
