# Usage: run.sh FILE SCENARIO...
# Runs each named export of FILE against a newly started server. The data is kept between them.
dir=$(dirname "$0")
file=$1
shift
mkdir -p "$VRALPHY_EXAM_DATA/store"
for scenario in "$@"; do
  vralphy serve --start 'DATA_DIR="$VRALPHY_EXAM_DATA/store" npm start' -- node "$dir/run.mjs" "$file" "$scenario" || exit $?
done
