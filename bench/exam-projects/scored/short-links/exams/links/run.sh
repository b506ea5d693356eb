# Usage: run.sh FILE STEP...   Runs each step (a function in FILE.py) against a
# newly started server. The steps share one database, so two steps are a restart.
file=$1
shift
for step in "$@"; do
  PYTHONPATH=.vralphy/exams/links vralphy serve \
    --start 'LINKS_DB="$VRALPHY_EXAM_DATA/links.db" python3 -B -m shortlinks' \
    -- python3 -B -c "import $file; $file.$step()" || exit $?
done
