# Usage: run.sh SCRIPT [ARGUMENT]. Runs a script of this folder against a newly started server.
script="$(dirname "$0")/$1"
shift
exec vralphy serve --start 'DATA_DIR="$VRALPHY_EXAM_DATA" npm start' -- node "$script" "$@"
