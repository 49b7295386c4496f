# Written by vcwrap init. Points Bazel at this directory, and puts its cl, link and lib on PATH.
$env:BAZEL_VC = {{bazel_vc}}
$env:BAZEL_VC_FULL_VERSION = $null
$env:PATH = (Join-Path $PSScriptRoot {{programs}}) + ';' + $env:PATH
$env:INCLUDE = {{include}}
$env:LIB = {{library}}
