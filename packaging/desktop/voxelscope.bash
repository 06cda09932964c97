# shellcheck shell=bash
_voxelscope() {
    local words=
    [[ $2 != -* ]] || words=$("$1" --help | grep -o '^  --[a-z-]*')
    [[ $3 != --workspace ]] || words='normals bev sparse image lab'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _voxelscope voxelscope
