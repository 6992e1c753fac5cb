# shellcheck shell=bash disable=SC2154
# A part of build.sh, which sets $stage and $work.
# Copies the book's Markdown to $stage, with its figures, and a page for each other file or folder that it links to.
# Following the links, rather than copying folders, keeps a learner's own files out of the site.

# For each path in the book: its page in the stage; and, unless it is in the contents, the first page to link to it.
declare -A page_of linked_from
waiting=()

declare -A language_of=([cu]=cpp [cuh]=cpp [hpp]=cpp [cpp]=cpp [sh]=sh [json]=json [toml]=toml [yml]=yaml)

# A page's first heading, or else its name.
title_of() {
    local title=''
    if [[ $1 == *.md ]]; then title=$(sed -n '/^# / { s/^# //; s/\r$//; p; q }' "$1"); fi
    echo "${title:-${1##*/}}"
}

# reach PATH PAGE: sees to it that what PAGE links to will be in the site, and sets `reached` to its place there.
reach() {
    local path=$1
    if [[ -f $path/README.md ]]; then path+=/README.md; fi
    if [[ ! -e $path && -d solutions ]]; then echo "$2 links to $path, which is not there." >&2; fi
    if [[ -f $path && $path == *.@(svg|png|jpg) ]]; then
        cp --parents "$path" "$stage"
        reached=$path
        return
    fi
    if [[ -z ${page_of[$path]:-} ]]; then
        page_of[$path]=files/${path%.md}.md
        linked_from[$path]=$2
        waiting+=("$path")
    fi
    reached=${page_of[$path]}
}

# relink PATH: copies standard input, which is Markdown that lies at PATH, and points its links at the site's pages.
relink() {
    local path=$1 folder up text target mark=$'\2'
    folder=$(dirname "$path")
    up=${page_of[$path]//[^\/]/}
    up=${up//\//../}
    while IFS= read -r -d "$mark" text && IFS= read -r -d "$mark" target; do
        reach "$(realpath --canonicalize-missing --no-symlinks --relative-to . "$folder/$target")" "$path"
        printf '%s' "$text$up$reached"
    done < <(awk -v mark="$mark" -f common/authoring/site/links.awk)
    printf '%s' "$text"
}

describe_folder() {
    local file
    for file in "$1"/*; do echo "- [\`${file##*/}\`](${1##*/}/${file##*/})"; done
}

# Longer than any fence that a file will have inside it.
long_fence='``````````'

describe_file() {
    local text
    if text=$(starter_of "$1"); then
        echo 'This is the starter. Write your answer in the file itself, in your copy of the book.'
    else
        text=$(<"$1")
    fi
    printf '\n%s\n' "$long_fence${language_of[${1##*.}]:-text},numbered"
    printf '%s\n' "$text" "$long_fence"
}

# Markdown for what is none, with links as from the folder that holds it.
describe() {
    local origin=${linked_from[$1]} way_back
    way_back=$(realpath --canonicalize-missing --no-symlinks --relative-to "$(dirname "$1")" "$origin")
    printf '# %s\n\n' "\`${1##*/}\`"
    echo "\`$1\` · [Back to $(title_of "$origin")]($way_back)"
    echo
    if [[ -d $1 ]]; then
        describe_folder "$1"
    elif [[ -f $1 ]]; then
        describe_file "$1"
    else
        echo 'This copy of the book leaves it out. A handout has no solutions.'
    fi
}

# stage_pages PAGE...
stage_pages() {
    local path next
    for path in "$@"; do page_of[$path]=$path; done
    waiting=("$@")
    for ((next = 0; next < ${#waiting[@]}; ++next)); do
        path=${waiting[next]}
        mkdir -p "$(dirname "$stage/${page_of[$path]}")"
        if [[ $path == *.md && -f $path ]]; then cp "$path" "$work/page"; else describe "$path" >"$work/page"; fi
        relink "$path" <"$work/page" >"$stage/${page_of[$path]}"
    done
}
