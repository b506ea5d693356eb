# Usage: run.sh FILE STEP...
# Runs each named export of FILE.mjs against a newly started server. The steps share
# one data folder, so there is a restart between one step and the next.
set -e
file=$1
shift
mkdir -p "$VRALPHY_EXAM_DATA/store"
for step in "$@"; do
  vralphy serve --start 'DATA_DIR="$VRALPHY_EXAM_DATA/store" npm start' -- \
    node "$(dirname "$0")/step.mjs" "$file" "$step"
done
