# shellcheck shell=bash
# For ./run: building against conda-forge's libraries and compiler instead of the system's.

conda_client() { type -P micromamba || type -P mamba || type -P "${CONDA_EXE:-conda}"; }

# Usage: wants_conda FOLDER. By choice, because FOLDER was built that way, or because apt cannot serve.
wants_conda() {
    case ${VOXELSCOPE_CONDA:-} in
        1) return 0 ;;
        0) return 1 ;;
    esac
    [[ ! -d $1/environment ]] || [[ -f $1/../build.ninja ]] || return 0
    conda_client >/dev/null && ! "$(dirname "${BASH_SOURCE[0]}")/install-packages" --possible engine build
}

# Usage: enter_conda FOLDER. Makes FOLDER/environment if it is missing or out of date, and puts it first.
enter_conda() {
    local prefix=$1/environment list client create=(create --yes)
    list=$(dirname "${BASH_SOURCE[0]}")/environment.yml
    if ! cmp --silent "$list" "$prefix/environment.yml"; then
        client=$(conda_client) || { echo "Install micromamba, mamba or conda first." >&2; return 1; }
        [[ $client == *micromamba ]] || create=(env create)
        # What CMake found in the old one goes with it.
        rm -rf "$prefix" "$1"/{CMakeCache.txt,CMakeFiles,build.ninja}
        "$client" "${create[@]}" --quiet --prefix "$prefix" --file "$list" >&2
        cp "$list" "$prefix/environment.yml"
    fi
    export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
    export CC=$prefix/bin/gcc CXX=$prefix/bin/g++ CUDAHOSTCXX=$prefix/bin/g++
}
