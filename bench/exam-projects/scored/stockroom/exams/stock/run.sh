#!/bin/sh
# Runs one scenario against a fresh server: run.sh <file> <scenario>
API_TOKEN=exam-Secret7
export API_TOKEN
exec vralphy serve --start 'npm start' -- node ".vralphy/exams/stock/$1.mjs" "$2"
