#!/usr/bin/env bash
# The batch script of every job: runs a tool, and requeues the job if the tool was stopped with work left.
#
#   job.sh OUTPUT TOOL ARGUMENT...
#
# In an array, OUTPUT is the folder of the shards, and the last argument is their number.
set -uo pipefail

readonly most_restarts=${COPPICE_MOST_RESTARTS:-200}
readonly most_kills=3 # or a job that runs out of memory would go round for ever
output=$1
command=("${@:2}")
job=$SLURM_JOB_ID
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID # the plain number of the last task names the whole array
  output+=/$SLURM_ARRAY_TASK_ID-of-${command[-1]}.pbz
  command[-1]=$SLURM_ARRAY_TASK_ID/${command[-1]}
fi
command+=(-o "$output")
case $(basename "${command[0]}") in
  audit-heuristic | check-domain | dump-stream | eval | evaluate) ;; # these write text, and start again
  *) command+=(--resume) ;;
esac

say() { echo "$(date '+%F %T') job $job: $1" >&2; }

# A busy controller does not always answer.
patiently() {
  for _ in 1 2 3 4 5; do
    "$@" && return
    sleep 2
  done
  return 1
}

# Slurm sends the same signal for scancel as for a time limit or a pre-emption, so ask it which this was.
should_go_on() {
  [[ $(patiently scontrol --oneliner show job "$job") =~ \ (JobState=RUNNING|Reason=TimeLimit|PreemptTime=[0-9]) ]]
}

tool=
signalled=
trap 'signalled=1; [[ -z $tool ]] || kill -TERM "$tool" 2>/dev/null' USR1 TERM INT
say "starting on $HOSTNAME, after ${SLURM_RESTART_COUNT:-0} restarts: ${command[*]}"
"${command[@]}" &
tool=$!
[[ -z $signalled ]] || kill -TERM "$tool"
# A trap ends the wait early.
while
  signalled=
  wait "$tool"
  status=$?
  [[ -n $signalled ]]
do :; done
trap '' USR1 TERM INT

case $status in
  0) rm -f "$output.kills" && exit 0 ;;
  75 | 138 | 143) ;; # the last two if the signal came before the tool had started
  137)
    echo "$job" >>"$output.kills"
    if (($(grep -cx "$job" "$output.kills") >= most_kills)); then
      say "killed $most_kills times; it may need more --mem, or a lower --memory-limit"
      say "failed with $status"
      exit "$status"
    fi
    ;;
  *) say "failed with $status" && exit "$status" ;;
esac
if ((${SLURM_RESTART_COUNT:-0} >= most_restarts)); then
  say "not finished after $most_restarts restarts; one instance may need more than the job's --time"
elif should_go_on; then
  say "requeuing"
  patiently scontrol requeue "$job"
fi
exit "$status"
