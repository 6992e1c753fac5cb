#!/usr/bin/env bash
# Runs page_test.js on a class's page, in a real browser: page_test.sh SAMPLE_CLASS
set -euo pipefail

here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" "$work/graded" 7 >/dev/null
page=$work/graded/class.html
bash "$here/../../report/tests/browser.sh" "$here/page_test.js" "$page" light 1200 "$page" dark 500
