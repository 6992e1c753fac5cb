#!/usr/bin/env bash
# Builds the book's site, and uses it in a real browser.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
PATH=$here/../../../.env-mdbook/bin:$PATH
# shellcheck source=common/setup/tests/tap.sh
source "$here/../../setup/tests/tap.sh"
type -P mdbook >/dev/null || skip_all "mdBook is not installed: \`make book\` installs it"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! warnings=$(bash "$here/../site/build.sh" "$work/site" 2>&1) || [[ -n $warnings ]]; then
    printf '%s\n' "$warnings" >&2
    printf '%s\n' 'not ok - the site builds without a warning' 1..1
    exit
fi
page=$work/site/index.html
bash "$here/../../report/tests/browser.sh" "$here/site_test.js" "$page" light 1200 "$page" dark 360
