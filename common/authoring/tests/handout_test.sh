#!/usr/bin/env bash
# Builds the site of a small book that has no solutions, and that a learner has worked in.
set -euo pipefail

project=$(realpath "$(dirname "$0")/../../..")
PATH=$project/.env-mdbook/bin:$PATH
# shellcheck source=common/setup/tests/tap.sh
source "$project/common/setup/tests/tap.sh"
type -P mdbook >/dev/null || skip_all "mdBook is not installed: \`make book\` installs it"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/Ada's book"/{common/authoring,chapters/01-one,docs,.warpbook/starters}
cd "$work/Ada's book"
cp -r "$project/common/authoring/site" common/authoring
table() { printf '%s\r\n' "### $1" '| page | about |' '|---|---|' "| $2 | all |"; }
{
    printf '%s\r\n' '# Book' '## Manual'
    table 'For learners' '[A page](docs/page.md)'
    table 'For nobody' '[Absent](docs/absent.md)'
    table 'For contributors' '[Helping](HELPING.md)'
} >README.md
echo '# Helping' >HELPING.md
echo '# Page' >docs/page.md
echo '# Unlisted' >docs/another.md

chapter=chapters/01-one
cat >$chapter/README.md <<'END'
# 01. One

[`kept`](kept.cu), [`committed`](committed.cu) and [the solution](solution/kept.cu). {{#include mine.cu}}

So is ``a ` in
[words](mine.cu)``.

```cpp
calls[0](mine.cu);
```

<details>
<summary>Answer</summary>

It is *this*.

</details>
END
for name in kept committed; do
    printf '[[exercise]]\nname = "%s"\nfingerprint = "f00d%s"\n' $name $name >>$chapter/exercises.toml
done
echo '// TODO: <b>kept</b>' >.warpbook/starters/kept-f00dkept.cu
printf '// TODO: committed\n```\n[a](mine.cu)\n' >$chapter/committed.cu
commit() { git add chapters && git -c user.name=Ada -c user.email=ada@example.com commit --quiet --no-gpg-sign -m "$1"; }
if type -P git >/dev/null; then git init --quiet && commit Starters; fi
echo '// My answer' | tee $chapter/{kept,mine}.cu >/dev/null
if [[ -d .git ]]; then echo '// My answer' >$chapter/committed.cu && commit Answers; fi

builds() { bash common/authoring/site/build.sh "$1" 2>"$work/log"; }
holds() { grep -q -r -F -e "$2" "$1"; }
manual_in_contents() { grep -o -E 'For [a-z]+|A page|Absent|Helping|Other pages|Unlisted' site/toc.html | paste -s -d ,; }

check 'a handout builds' builds site
check 'in silence' test ! -s "$work/log"
check 'the contents have the manual by reader, and then a page that the README lacks' test "$(manual_in_contents)" == \
    'For learners,A page,For contributors,Helping,Other pages,Unlisted'
check 'a solution is said to be left out' holds site/files/$chapter/solution/kept.cu.html 'leaves it out'
check 'a starter comes from its copy, as text' holds site/files/$chapter/kept.cu.html 'TODO: &lt;b&gt;kept'
check 'or from history' holds site/files/$chapter/committed.cu.html 'TODO: committed'
check 'no answer is in the site' not holds site 'My answer'
check 'code is left as it is' holds site/$chapter/README.html 'calls[0](mine.cu);'
check 'also in a sentence' holds site/$chapter/README.html '[words](mine.cu)'
check 'a folded answer is Markdown too' holds site/$chapter/README.html '<p>It is <em>this</em>.</p>'

mkdir solutions
check 'a site is replaced' builds site
check 'a link to nothing is named' holds "$work/log" "$chapter/README.md links to $chapter/solution/kept.cu"
check 'another folder is not replaced' not builds docs
plan
