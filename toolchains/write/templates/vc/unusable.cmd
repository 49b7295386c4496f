@echo off
rem Written by vcwrap init.
echo vcwrap: cmd mangles the percent sign in this directory's name; use vcwrap-env.ps1, or run init elsewhere 1>&2
exit /b 1
