@echo off
rem Written by vcwrap init. Points Bazel at this directory, and puts its cl, link and lib on PATH.
call "%~dp0VC\Auxiliary\Build\vcvarsall.bat" amd64
for %%d in ("%~dp0.") do set "BAZEL_VC={{directory}}\VC"
set "BAZEL_VC_FULL_VERSION="
