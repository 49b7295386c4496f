@echo off
rem Written by vcwrap init. Sets what Visual Studio's script of this name sets, with the wrappers first on PATH.
rem The arguments are ignored: this directory has one toolset and one SDK.
for %%d in ("%~dp0{{programs}}") do set "PATH={{program_folder}};%PATH%"
for %%d in ("%~dp0{{vc}}") do (
  set "VCINSTALLDIR=%%~fd\"
  set "INCLUDE={{include}}"
  set "LIB={{library}}"
  set "WindowsSdkDir={{sdk_root}}\"
)
set "VCToolsVersion={{toolset}}"
set "WindowsSDKVersion={{sdk}}\"
exit /b 0
