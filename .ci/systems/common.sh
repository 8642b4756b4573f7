# What `.ci/run` and the scripts for other systems share. They run from the project's root.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
tools=$PWD/target/systems

# Installs those of these Debian packages that are missing.
install() {
    [ "$(dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep -c 'ok installed')" -lt $# ] || return 0
    local as_root
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Cargo with the standard libraries of the other systems, which come from conda-forge.
cross_cargo() {
    local version=1.94.0
    [ -x "$tools/conda/bin/cargo" ] || micromamba create --yes --quiet --prefix "$tools/conda" --channel conda-forge \
        rust{,-src,-std-aarch64-unknown-linux-gnu,-std-aarch64-apple-darwin,-std-x86_64-pc-windows-msvc}=$version
    PATH=$tools/conda/bin:$PATH CARGO_TARGET_DIR=$tools/build cargo "$@"
}

# Checks that `other PROGRAM ARGUMENTS`, which the caller defines, writes the same bytes as the native programs:
# the start of every sample's film, pictures of it with every layer, and sound.
compare_with_native() {
    cargo build --release --locked --bins
    local scratch scene name
    scratch=$(mktemp -d)
    native() { "$project/target/release/$1" "${@:2}"; }
    project=$PWD
    for system in native other; do
        mkdir "$scratch/$system"
        cp samples/*.csv samples/lessons/*.csv "$scratch/$system"
        (
            cd "$scratch/$system"
            printf '[bodies]\ncolor,radius\noklch(0.7 0.2 140),30\nlab(60 -20 50),30\n' > colors.csv
            for scene in *.csv; do
                name=${scene%.csv}
                $system datagen "$scene" "$name.flip" --frames 20 --quiet
                $system play export "$name.flip" "$name.png" --frames 20 --size 480x360 --trails --vectors --grid --color-by mass
            done
            $system datagen rings.csv long.flip --frames 240 --quiet
            for kind in wav gif html; do
                $system play export long.flip "long.$kind" --frames 200..
            done
        )
    done
    diff --recursive --brief "$scratch/native" "$scratch/other"
    echo "$(find "$scratch/other" -type f ! -name '*.csv' | wc -l) films and exports have the same bytes"
    rm -r "$scratch"
}
