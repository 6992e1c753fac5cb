# shellcheck shell=bash
# `make install`, `make package` and `make dist`. Each starts from `init`, so it has starters and none of your answers.

copy_book() { rm -rf "$1" && WARPBOOK_BOOK=$root build/warpbook init "$1" >/dev/null; }
release() { build/warpbook --version | cut -d ' ' -f 2; }

# A book with the tool in its build/, where the tool finds all else by relative paths.
copy_tool() {
    copy_book "$1"
    mkdir "$1/build"
    cp -r build/{warpbook,warpbook-{gpu-probe,picture,resource-monitor},libwarpbook_*.so,include} "$1/build"
}

# An earlier installation is replaced, but not with somebody's work in it.
require_replaceable() {
    local place=$1 link=$2 changed
    [[ ! -e $link && ! -L $link || $(readlink "$link") == ../lib/warpbook/build/warpbook ]] ||
        fail "$link is there already, and is not Warpbook's link. Move it away, or choose another PREFIX."
    [[ $root/ != "$place"/* ]] || fail 'This is the installed copy itself. Run make install in a checkout or a package.'
    [[ -e $place ]] && ! rmdir "$place" 2>/dev/null || return 0
    [[ -f $place/.installed ]] || fail "$place is there already, and is no installation of Warpbook. Move it away, or choose another PREFIX."
    changed=$(cd "$place" && find . \( -path ./build -o -path './.env*' -o -path ./.cache \) -prune -o -type f -newer .installed -print -quit)
    [[ -z $changed ]] || fail "$place/${changed#./} has changed since it was installed. Move that folder away, and install again."
}

install_into_prefix() {
    local prefix=${PREFIX-$HOME/.local} place link
    [[ -n $prefix ]] || fail 'PREFIX is empty. Name a folder, as in: make install PREFIX=~/.local'
    prefix=$(realpath -m -s "${prefix/#\~\//$HOME/}") # Make hands on `PREFIX=~/x` as it was typed.
    [[ -z ${DESTDIR:-} ]] || prefix=${DESTDIR/#\~\//$HOME/}$prefix
    prefix=$(realpath -m "$prefix") place=$prefix/lib/warpbook
    [[ -e $place || ! -e $place.earlier ]] || mv "$place.earlier" "$place"
    require_replaceable "$place" "$prefix/bin/warpbook"
    mkdir -p "$prefix"/{bin,lib} 2>/dev/null || true
    [[ -w $prefix/bin && -w $prefix/lib ]] || fail "You cannot write to $prefix. Choose a folder of your own, as in: make install PREFIX=~/.local"
    prepare
    rm -rf "$place.earlier"
    copy_tool "$place.new"
    for link in .env .env-octave .env-pytorch .env-bubblewrap; do
        ! is_sound "$link" || quietly "Copying $link" cp -a "$(realpath "$link")" "$place.new/$link" || fail_with_log "$link could not be copied." ''
    done
    touch "$place.new/.installed"
    [[ ! -e $place ]] || mv "$place" "$place.earlier"
    mv "$place.new" "$place" && rm -rf "$place.earlier"
    ln -sfn ../lib/warpbook/build/warpbook "$prefix/bin/warpbook"
    echo "Installed $prefix/bin/warpbook. Begin with: warpbook init my-book"
    [[ -n ${DESTDIR:-} || :$users_path: == *":$prefix/bin:"* ]] || echo "$prefix/bin is not on your PATH."
}

make_dist() {
    copy_book "build/dist/warpbook-$(release)"
    tar -C build/dist --owner=0 --group=0 --sort=name -czf "build/warpbook-$(release).tar.gz" "warpbook-$(release)"
    rm -rf build/dist && echo "build/warpbook-$(release).tar.gz"
}

version_in_environment() { basename "$environment/conda-meta/$1"-[0-9]*.json | sed -E "s/^$1-([^-]*)-.*/\1/"; }

# A channel with one package. The environment that it is installed into is the tool's .env.
make_package() {
    local stage=build/package major platform=linux-aarch64 depends name index file
    [[ $(uname -m) != x86_64 ]] || platform=linux-64
    major=$(build/warpbook doctor | sed -n -E 's/^ *ok +nvcc +([0-9]+).*/\1/p')
    depends="\"cuda-version $major.*\", \"binutils\", \"bubblewrap\", \"__glibc >=$(version_in_environment "sysroot_$platform")\""
    for name in $(listed_packages | grep -E '^(cuda-|libcu)'); do depends+=", \"${name/>/ >}\""; done
    for name in gxx libstdcxx; do depends+=", \"$name >=$(version_in_environment "$name")\""; done
    for name in fmt libarchive libiconv libjpeg-turbo libpng libutf8proc uchardet yaml-cpp; do
        [[ ${need[$name]:-} == optional ]] || depends+=", \"$name ~=$(version_in_environment "$name")\""
    done
    index="\"name\": \"warpbook\", \"version\": \"$(release)\", \"build\": \"cuda$major\", \"build_number\": 0, \"license\": \"MIT\", \"subdir\": \"$platform\", \"depends\": [$depends]"
    file=build/channel/$platform/warpbook-$(release)-cuda$major.tar.bz2

    rm -rf "$stage" build/channel && mkdir -p "$stage"/{bin,info} build/channel/{noarch,"$platform"}
    copy_tool "$stage/lib/warpbook" && touch "$stage/lib/warpbook/.installed"
    ln -s ../.. "$stage/lib/warpbook/.env" && ln -s ../lib/warpbook/build/warpbook "$stage/bin"
    (cd "$stage" && find bin lib ! -type d | sort >info/files && echo "{$index}" >info/index.json)
    tar -C "$stage" --owner=0 --group=0 -cjf "$file" info bin lib && rm -rf "$stage"
    printf '{"packages": {"%s": {%s, "size": %s, "sha256": "%s"}}}\n' "${file##*/}" "$index" "$(stat -c %s "$file")" \
        "$(sha256sum <"$file" | cut -d ' ' -f 1)" >"${file%/*}/repodata.json"
    echo '{"packages": {}}' >build/channel/noarch/repodata.json
    printf '%s\n' "Wrote $file. Install it with:" '' "    micromamba create -n warpbook -c $(printf %q "$root")/build/channel -c conda-forge warpbook"
}
