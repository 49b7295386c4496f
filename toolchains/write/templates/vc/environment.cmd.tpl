@echo off
rem Written by vcwrap init. Points Bazel at this directory, and puts its cl, link and lib on PATH.
for %%d in ("%~dp0.") do set "BAZEL_VC={{directory}}\VC"
set "BAZEL_VC_FULL_VERSION="
{{search_path}}rem Last and without "call", which would double the carets in this folder's name.
"%~dp0VC\Auxiliary\Build\vcvarsall.bat" amd64
