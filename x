#!/usr/bin/env bash
# Footnote's commands. Each installs what it needs into one cache folder outside the checkout.
set -euo pipefail

usage() {
  cat <<'USAGE'
Usage: ./x COMMAND

  serve [--port P]       Build the page and serve it on this machine
  build                  Write the static site to dist/
  test [PART [ARGS]]     Run everything, or one part: lints, native or browser
  stand-ins [--port P]   Serve the tests' scripted model and wiki
  real [OPTIONS]         Run the main job against a real Ollama and a real MediaWiki
  eval KIND FILE         Score reports, checks, answers or ranking on a data set
  read FILE              Print what the page's document reader makes of a file
  bench [OPTIONS]        Time Footnote beside LangGraph

serve, build and test browser take --debug, for a page that is quick to build and slow to load.
stand-ins, real, eval and bench take --help. FOOTNOTE_CACHE moves the cache from ~/.cache/footnote.
USAGE
}

# shellcheck source=scripts/commands.sh
source "$(dirname "$0")/scripts/commands.sh"

case ${1:-help} in
  serve | build | test | stand-ins | real | eval | read | bench) "x_${1/-/_}" "${@:2}" ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    fail "there is no command named $1."
    ;;
esac
