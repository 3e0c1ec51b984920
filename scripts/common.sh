# shellcheck shell=bash
# What every command shares: the checkout, the tool cache and the installers.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${FOOTNOTE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/footnote}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

# Progress goes to stderr, so that stdout holds only a command's result.
say() { printf 'x: %s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

in_root() { (cd "$root" && "$@"); }

# Usage: once STAMP INPUT COMMAND...
# Runs the command unless it has already succeeded for the same input file.
once() {
  local stamp=$1 input=$2
  shift 2
  cmp -s "$input" "$stamp" && return
  "$@" >&2
  cp "$input" "$stamp"
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# Usage: conda_environment FOLDER FILE
# Installs the packages that the file pins into a folder of the cache.
conda_environment() {
  once "$cache/$1/.installed" "$root/scripts/conda/$2" conda_install "$cache/$1" "$root/scripts/conda/$2"
}

conda_install() {
  local action=create
  [[ -d $1/conda-meta ]] && action=update
  say "installing $(basename "$2" .yml) from conda-forge into $1"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(conda_client)" env "$action" --quiet --prefix "$1" --file "$2"
}

# Usage: python_environment NAME
# Installs scripts/python/NAME.txt into a virtual environment in the cache.
python_environment() {
  once "$cache/python-$1/.installed" "$root/scripts/python/$1.txt" python_install "$1"
}

python_install() {
  say "installing the Python packages for $1"
  python3 -m venv "$cache/python-$1" ||
    fail "Python 3.11 or newer is needed, with venv (Debian: apt-get install python3-venv)."
  "$cache/python-$1/bin/pip" install --quiet --requirement "$root/scripts/python/$1.txt"
}

# Usage: apt_install PACKAGE...
# Installs as root on Debian; anyone else is told what to install.
apt_install() {
  if ! have apt-get || ((EUID != 0)); then
    fail "please install these, then try again (Debian: sudo apt-get install $*): $*"
  fi
  say "installing $*"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}
