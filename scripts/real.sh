# shellcheck shell=bash
# ./x real: the main job against real servers, which last only as long as the command.

source "$root/scripts/mediawiki.sh"
source "$root/scripts/ollama.sh"

real_usage() {
  cat <<'USAGE'
Usage: ./x real [OPTIONS]

  --pages FOLDER     Wikitext files, each named TITLE.txt (default: the sample library)
  --size SIZE        SmolLM2's size: 1.7B (default), 360M or 135M
  --question TEXT    Default: a three-part question about the sample library
  --depth DEPTH      Quick, Standard (default) or Deep
  --concurrency N    The most model calls in flight
  --servers-only     Print the servers' addresses, for ./x eval, and keep them up until Ctrl-C
USAGE
}

x_real() {
  local pages=$root/samples size=1.7B depth=Standard servers_only='' job=() endpoint model wiki
  while (($#)); do
    case $1 in
      --help | -h) real_usage && return ;;
      --servers-only) servers_only=yes && shift && continue ;;
      --pages) pages=${2:-} ;;
      --size) size=${2:-} ;;
      --question | --concurrency) job+=("$1=${2:-}") ;;
      --depth) depth=${2:-} ;;
      *) fail "real has no option $1. See ./x real --help." ;;
    esac
    shift 2 || fail "$1 needs a value."
  done
  [[ $size =~ ^(1\.7B|360M|135M)$ ]] || fail "SmolLM2 comes in the sizes 1.7B, 360M and 135M."
  [[ $depth =~ ^(Quick|Standard|Deep)$ ]] || fail "the depths are Quick, Standard and Deep."
  local files=("$pages"/*.txt)
  [[ -f ${files[0]} ]] || fail "$pages holds no .txt files of wikitext."

  need_node
  if [[ -z $servers_only ]]; then
    need_chromium
    x_build
  fi
  servers=()
  scratch=$(mktemp -d)
  trap stop_servers EXIT
  start_mediawiki "$scratch" "$pages"
  start_ollama "$scratch"
  prepare_model "$size"
  printf '%s\n' "endpoint=$endpoint" "model=$model" "wiki=$wiki"
  if [[ $servers_only ]]; then
    wait
  else
    job+=(--endpoint "$endpoint" --model "$model" --wiki "$wiki" --depth "$depth")
    node "$root/tests/real/main.js" "${job[@]}"
  fi
}

free_port() {
  node --eval 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'
}

# Usage: start_server URL LOG COMMAND...
# Waits until the server answers. It gets a process group of its own, so that its workers end with it.
start_server() {
  local url=$1 log=$2
  have curl || apt_install curl
  set -m
  "${@:3}" </dev/null >"$log" 2>&1 &
  set +m
  servers+=("-$!")
  until curl --silent --noproxy '*' --output /dev/null "$url"; do
    kill -0 $! 2>/dev/null || fail "the server for $url stopped: $(tail -n 20 "$log")"
    sleep 0.2
  done
}

stop_servers() {
  ((${#servers[@]} == 0)) || kill -- "${servers[@]}" 2>/dev/null || true
  rm -rf "$scratch"
}
