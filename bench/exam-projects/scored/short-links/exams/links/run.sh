# Usage: run.sh FILE SCENARIO...  Runs each scenario under a newly started server, all on one database.
file=$1
shift
for scenario in "$@"; do
  vralphy serve --start 'LINKS_DB="$VRALPHY_EXAM_DATA/links.db" python3 -m shortlinks' \
    -- python3 -B ".vralphy/exams/links/$file.py" "$scenario" || exit $?
done
