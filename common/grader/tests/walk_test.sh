#!/usr/bin/env bash
# Grades the example class as docs/instructors.md does, and holds that page to what comes out.
# shellcheck source=common/grader/tests/support.sh
source "$(dirname "$0")/support.sh"
cd "$work" || exit 1

grade() {
    COLUMNS=100 "$warpbook" grade "$example/submissions" --rubric "$example/rubric.toml" \
        --gradebook "$example/worksheet.csv" --out graded --on sim >said
}

is_as_in_the_manual() {
    awk '/^```/ { shown = $0 ~ /text/; next } shown' "$root/docs/instructors.md" | diff - said
}

cells() { cut -d , -f "$2" "$1" | tail -n +2 | tr -d '"\r' | paste -s -d ' '; }

check 'the class is graded' grade
check 'the manual shows what is printed' is_as_in_the_manual
check 'each has the right score' test "$(cells graded/grades.csv 1,3)" == '101,10 102,2.4 103,0 104,0'
check 'the worksheet is filled in' test "$(cells graded/gradebook.csv 5)" == '10 2.4 0 0 '
check 'feedback quotes the line' holds graded/feedback/102_Student_B.txt '5 |     sum[i] = a[i] + b[i];'
check 'feedback explains the penalty' holds graded/feedback/102_Student_B.txt '2 days late'
check 'the page counts the common mistake' holds graded/class.html '<b>2</b> <a href="#students" data-exercise="0" title="out-of-bounds/'
check 'sources are named after their exercises' cmp "$example"/submissions/*103*/*.cu \
    graded/sources/students/103_Student_C/03-bounds-checks/ragged_tail.cu

cp graded/grades.json first.json
check 'it is graded again' grade
check 'to the same end' cmp first.json graded/grades.json
