# shellcheck shell=bash
# Submitting Coppice's tools as Slurm jobs, for the scripts in this folder.

folder_of_scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# The tools on the PATH come first, since they may have the user's own domain. Then a prefix's, or a checkout's.
PATH+=:$folder_of_scripts/../../../bin:$folder_of_scripts/../../build/bin

shards=4
at_once=
gpus=1
waits=
output=
sbatch_options=()
trainer_options=()
command=()
declare -A stage_options=()
# Slurm hands the submitter's variables to a job, and that may itself be a task of an array.
unset "${!SLURM_ARRAY_@}"

# The jobs so far, each with its log. They are cancelled unless all could be submitted.
submitted=$(mktemp)
cancel_submitted() {
  cut -d ' ' -f 1 "$submitted" | xargs -r scancel
  rm "$submitted"
}
trap cancel_submitted EXIT

usage() { sed -n '2,/^set /s/^# \{0,1\}//p' "$0"; }

fail() {
  echo "$(basename "$0"): $1" >&2
  exit "${2:-2}"
}

# Takes the script's own options, those named in stage_options, and the command after --. The rest are sbatch's.
# shellcheck disable=SC2034
read_arguments() {
  while (($# > 0)); do
    local word=$1
    shift
    if [[ $word == --*=* && (-v stage_options[${word%%=*}] || $word =~ ^--(shards|at-once|output)=) ]]; then
      set -- "${word#*=}" "$@"
      word=${word%%=*}
    fi
    if [[ $word =~ ^(-o|--output|--shards|--at-once)$ || ($word == --?* && -v stage_options[$word]) ]]; then
      (($# > 0)) || fail "$word needs a value"
      case $word in
        -o | --output) output=$1 ;;
        --at-once) at_once=%$1 ;;
        --shards) shards=$1 ;;
        *) stage_options[$word]=$1 ;;
      esac
      shift
      continue
    fi
    case $word in
      -h | --help) usage && exit ;;
      -a* | --array*) fail "the script makes the array; give --shards N, and --at-once N to run fewer at a time" ;;
      --cpu) gpus=0 ;;
      --wait | -W) waits=1 ;;
      --) command=("$@") && break ;;
      *) sbatch_options+=("$word") ;;
    esac
  done
  [[ -n $output ]] || fail "-o is missing (see --help)"
  [[ $shards =~ ^[1-9][0-9]*$ ]] || fail "--shards takes a number from 1, not '$shards'"
  [[ $output != *\\* ]] || fail "Slurm cannot name a log after a path with a backslash"
  command -v sbatch >/dev/null || fail "sbatch is not on the PATH; run this on a Slurm cluster" 1
}

# check TOOL ARGUMENT...
# So that a mistyped option does not wait in the queue first. Files may come later, or be seen only by the nodes.
check() {
  local inputs input
  command -v "$1" >/dev/null || fail "there is no tool named '$1' on the PATH"
  [[ " $*" != *" --config"* ]] || return 0
  inputs=$("$@" --dry-run) || exit
  while read -r input; do
    [[ $input != - ]] || fail "a job has no standard input; name a file for $1 to read"
    [[ -z $input || -e $input || -n ${after:-} || " ${sbatch_options[*]}" =~ \ (--dep|-d) ]] ||
      echo "$(basename "$0"): $input is not here, and the job will fail unless it finds it" >&2
  done <<<"$inputs"
}

# submit LOG SBATCH_OPTION... -- OUTPUT TOOL ARGUMENT...
# Prints the job's number. It waits for the jobs in $after, and is cancelled if one of those fails.
submit() {
  local log=$1 own=() tool job
  shift
  while [[ $1 != -- ]]; do own+=("$1") && shift; done
  tool=$(command -v "$3")
  [[ -z ${after:-} ]] || own+=(--dependency="afterok:$after")
  job=$(sbatch --parsable --requeue --signal=B:USR1@30 --open-mode=append --kill-on-invalid-dep=yes \
    --job-name="$(basename "$tool")" --output="$log" "${sbatch_options[@]}" "${own[@]}" \
    "$folder_of_scripts/job.sh" "$2" "$(realpath -s "$tool")" "${@:4}") || exit 1
  echo "${job%%;*} $log" >>"$submitted"
  echo "${job%%;*}"
}

# sbatch expands % in the name of a log.
literal() { echo "${1//%/%%}"; }

# submit_one OUTPUT TOOL ARGUMENT...
submit_one() {
  check "${@:2}"
  mkdir -p "$(dirname "$1")"
  submit "$(literal "$1").log" -- "$@"
}

# The same with a GPU, unless --cpu or one of sbatch's own options says otherwise.
submit_trainer() {
  local sbatch_options=("${sbatch_options[@]}" "${trainer_options[@]}")
  local others=
  if ((gpus > 0)) && [[ ! " ${sbatch_options[*]}" =~ \ (--gres[=\ ][^\ ]*gpu|--gpus|-G) ]]; then
    if [[ " ${sbatch_options[*]}" =~ .*\ --gres[=\ ]([^\ ]+) ]]; then others=${BASH_REMATCH[1]},; fi
    sbatch_options+=("--gres=${others}gpu:1")
  fi
  submit_one "$@"
}

# The same as an array and its merge. Prints the merge's number.
submit_array() {
  local parts=$1.shards array files=() shard
  [[ $(basename "$2") != train-* ]] || fail "a trainer has no shards; submit it with train.sh"
  check "${@:2}" --shard 0/1
  mkdir -p "$parts"
  array=$(submit "$(literal "$parts")/%a.log" --array="0-$((shards - 1))$at_once" -- "$parts" "${@:2}" --shard "$shards") || exit
  for ((shard = 0; shard < shards; ++shard)); do files+=("$parts/$shard-of-$shards.pbz"); done
  after=$array submit "$(literal "$1").log" --cpus-per-task=1 --gres=none -- "$1" filter-stream --merge "${files[@]}"
}

# Prints the last job's number. With --wait, waits for that job and fails unless it made the file.
finish() {
  local job=$1 file=$2 jobs state log
  jobs=$(<"$submitted")
  : >"$submitted"
  echo "$job"
  [[ -n $waits ]] || return 0
  # A busy controller does not always answer.
  until state=$(squeue --noheader --states=all --format=%T --jobs="$job" 2>&1) &&
    [[ $state =~ ^(COMPLETED|FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|PREEMPTED|DEADLINE|BOOT_FAIL|)$ ]]; do
    [[ $state != *"Invalid job id"* ]] || { state= && break; }
    sleep "${COPPICE_POLL_SECONDS:-10}"
  done
  [[ ! -e $file || ! $state =~ ^(COMPLETED)?$ ]] || return 0
  while read -r _ log; do
    log=${log/%%a.log/0.log}
    log=${log//%%/%}
    if [[ $log == *.shards/0.log ]]; then set -- "${log%0.log}"*.log; else set -- "$log"; fi
    for log; do
      if [[ $(tail -n 1 "$log" 2>/dev/null) == *": failed with "* ]]; then echo "$log: $(tail -n 2 "$log" | head -n 1)" >&2; fi
    done
  done <<<"$jobs"
  fail "job $job did not make $file" 1
}

# The words of one of stage_options, in the array of the given name.
words_of() { read -r -a "$2" <<<"${stage_options[$1]}"; }
