#!/usr/bin/env bash
# A term as docs/instructors.md describes it, with the installed command alone.
# shellcheck source=common/grader/tests/support.sh
source "$(dirname "$0")/support.sh"
[[ $warpbook -ef $root/build/warpbook ]] || skip_all 'make install takes the tool from build/'
command -v unzip >/dev/null || skip_all 'unzip is not installed'
check 'the command is installed' says 0 Installed make -C "$root" install "PREFIX=$work/tool"
PATH=$work/tool/bin:$PATH
export XDG_CACHE_HOME=$work/cache
cd "$work" || exit 1

cells() { cut -d , -f "$2" "$1" | tail -n +2 | tr -d '"\r' | paste -s -d ' '; }
has_grades() { [[ $(cells ../graded/gradebook.csv 5) == "$1" ]] || ! cat ../graded/gradebook.csv ../graded/feedback/*; }
lacks() { ! grep -r -l -F -e "$2" "$1"; }
grade_class() { warpbook grade ../class --rubric rubric.toml --gradebook ../worksheet.csv --out ../graded --on sim; }

# Write.
check 'a course starts from some of our exercises' says 0 'fresh copy' warpbook init course --only ragged_tail transpose
cd course || exit 1
check 'one exercise gets hidden cases' says 0 'the hidden cases' warpbook author new 20-week/twice --hidden
check 'one is a whole program' says 0 'an input file' warpbook author new 20/multiply --program --hidden
check 'one is for later' says 0 'the starter' warpbook author new 20/exam --program
check 'they are proved' says 0 '12 passed, 0 failed' warpbook author test twice multiply
cat >rubric.toml <<'END'
title = "Week 20"
[points]
twice = 8
multiply = 8
[partial]
cases = true
[weights.multiply]
"copes with an empty file" = 2
[late]
per_day = "25%"
END
for folder in chapters/20-week checks/20-week checks docs common; do
    for name in rubric.toml notes.md; do echo 'A private remark.' >"$folder/$name"; done
done

# Hand out.
check 'the handout is made' says 0 'without solutions' warpbook init ../week-20 --no-solutions --only twice multiply transpose
check 'it has no private file' lacks ../week-20 'A private remark.'
check 'no hidden case' lacks ../week-20 'copes with an empty file'
check 'no solution' lacks ../week-20 'multiply_kernel<<<'
check 'no yardstick that is one' lacks ../week-20 'tile[lane][x]'
check 'and nothing for later or for makers' test -z "$(find ../week-20 -name 'exam[._]*' -o -name exam -o -name tests -o -name answers -o -name '03-*')"
check 'it checks each push' holds ../week-20/.github/workflows/check.yml 'warpbook check'
cp solutions/20-week/multiply_kernels.cu ../week-20/chapters/20-week
check 'a student passes in it' says 0 'multiply passed' env -C ../week-20 warpbook check multiply --on sim
check 'and can start again' says 0 'multiply_kernels-1.cu' env -C ../week-20 warpbook reset multiply

# Grade. Each group's number is also a participant's in another group.
cat >../worksheet.csv <<'END'
Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 1,Student A,Submitted for grading,Red,,16.00
Participant 2,Student B,Submitted for grading,Red,,16.00
Participant 3,Student C,Submitted for grading - 3 hours 5 mins late,Blue_2,,16.00
Participant 4,Student D,Submitted for grading,Green,,16.00
Participant 5,Student E,No submission,Gold,,16.00
END
red=../class/Red_3_assignsubmission_file blue='../class/Blue 2_4_assignsubmission_file' green=../class/Green_1_assignsubmission_file
mkdir -p "$red" "$blue" "$green"
tar -czf "$red/work.tar.gz" -C solutions 20-week/{twice,multiply_kernels}.cu
# These two pass all that their authors can see.
sed 's/if (n == 0) {/if (n == 777) printf("n is %d\\n", n);\n    if (n == 0 || n == 777) {/; 1i #include <cstdio>' \
    solutions/20-week/twice.cu >"$blue/Twice (1).cu"
sed 's/n == 0/false/; s/(n - 1) \/ threads + 1/(n + threads - 1) \/ threads/' solutions/20-week/multiply_kernels.cu >"$blue/multiply_kernels.cu"
for file in twice.cu multiply_kernels.cu; do { cat "chapters/20-week/$file" && echo '// I tried.'; } >"$green/$file"; done
check 'the class is graded' says 0 '4 students' grade_class
check 'each member has the grade of their own group' has_grades '16 16 7.5 0 '
feedback=../graded/feedback/3_Student_C.txt
check 'feedback names a hidden case and the kind of mistake' says 0 'fails the hidden case "works on a part of a larger array". The kind of mistake is wrong-result.' cat "$feedback"
check 'but no size, value or output' not grep -E '777|offset|empty\.txt|should be' "$feedback"
check 'the instructor sees all' holds ../graded/class.html 'offset = 1'

# Take a late answer and an override, and regrade.
check 'a late answer joins the class' says 0 '5 students' warpbook grade solutions/20-week/twice.cu --student 5 --out ../graded
check 'with its points' has_grades '16 16 7.5 0 8'
printf '%s\n' '[late.days]' '5 = 2' '[override]' '"4" = 3' '[comment]' '"4" = "For the <b>talk</b>."' >>rubric.toml
check 'the class is graded again' says 0 '0 answers to judge' grade_class
check 'and both are kept' has_grades '16 16 7.5 3 4'
check 'the page has the comment, as text' holds ../graded/class.html 'For the &lt;b&gt;talk'

# Upload.
check 'the feedback is one archive, named as the download is' test "$(unzip -Z1 ../graded/feedback.zip | sort | paste -s -d ,)" == \
    'Blue 2_4_assignsubmission_file/feedback.txt,Green_1_assignsubmission_file/feedback.txt,Red_3_assignsubmission_file/feedback.txt,Student E_5_assignsubmission_file_feedback.txt'
check "a program's files are all among the sources" test -f ../graded/sources/students/1_Student_A/20-week/multiply_kernels.cu
