#!/usr/bin/env bash
# Builds the lessons and the manual as a static site: build.sh FOLDER, which it replaces. Needs mdbook on PATH.
set -euo pipefail

site=$(realpath -m "${1:?Name the folder for the site.}")
if [[ -e $site && ! -e $site/toc.html ]] && ! rmdir "$site" 2>/dev/null; then
    echo "$site holds something that is not the site. Move it away." >&2
    exit 1
fi
cd -P "$(dirname "${BASH_SOURCE[0]}")/../../.."
source common/authoring/site/pages.sh
source common/authoring/site/starter.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
stage=$work/src

entry() { printf '%s- [%s](%s)\n' "${3:-}" "$1" "$2"; }

# The README's Manual section as contents: a part for each subheading, and an entry for each page in its tables.
manual_in_readme() {
    sed -n -E '/^## Manual/,$ {
        s/\r$//
        s/^### /# /p
        s/^\| (\[[^]]+\]\([^)]+\.md\)) \|.*/- \1/p
    }' README.md
}

# The README's parts, and then any page of docs/ that they lack. A page that this copy of the book does not have is
# left out, and so is a part with no pages.
list_the_manual() {
    local line page part='# Manual'
    local -A listed
    while IFS= read -r line; do
        if [[ $line == '# '* ]]; then
            part=$line
            continue
        fi
        page=${line##*](}
        page=${page%)}
        [[ -f $page && -z ${listed[$page]:-} ]] || continue
        listed[$page]=yes
        [[ -z $part ]] || printf '\n%s\n\n' "$part"
        part=
        echo "$line"
    done < <(
        manual_in_readme
        echo '# Other pages'
        for page in docs/*.md; do entry "$(title_of "$page")" "$page"; done
    )
}

list_the_book() {
    local lesson
    printf '%s\n' '[Warpbook](README.md)' '' '# Lessons' ''
    for lesson in chapters/*/README.md; do entry "$(title_of "$lesson")" "$lesson"; done
    list_the_manual
}

# mdBook makes a page only of what is in its contents. These stay folded away, at the end.
list_the_files() {
    local path
    printf '%s\n' '' '---' ''
    entry Files files/README.md
    printf '%s\n' '# Files' '' 'The starters, headers and other files that the lessons and the manual link to.' '' \
        >"$stage/files/README.md"
    while IFS= read -r path; do
        entry "${path#chapters/}" "${page_of[$path]}" '  '
        entry "\`$path\`" "../${page_of[$path]}" >>"$stage/files/README.md"
    done < <(printf '%s\n' "${!linked_from[@]}" | LC_ALL=C sort)
}

mkdir -p "$stage/files"
list_the_book >"$stage/SUMMARY.md"
mapfile -t pages < <(sed -n -E 's/.*\]\((.+)\)$/\1/p' "$stage/SUMMARY.md")
stage_pages "${pages[@]}"
list_the_files >>"$stage/SUMMARY.md"

cp common/authoring/site/{book.toml,site.css,site.js} "$work"
MDBOOK_LOG=warn mdbook build "$work"
rm -rf "$site"
mkdir -p "${site%/*}"
mv "$work/book" "$site"
