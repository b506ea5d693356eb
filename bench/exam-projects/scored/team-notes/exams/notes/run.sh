# Runs one scenario in a browser, on an empty board: sh run.sh ac1-add
exec vralphy browse --start 'DATA_DIR="$VRALPHY_EXAM_DATA" npm start' "$(dirname "$0")/$1.mjs"
