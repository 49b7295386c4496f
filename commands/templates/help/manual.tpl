.TH VCWRAP 1 "" "vcwrap {{version}}" "User Commands"
.nh
.ad l
.SH NAME
vcwrap \- compiler wrappers between Bazel and cl.exe, clang or nvcc
.SH SYNOPSIS
.B vcwrap
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
.B vcwrap init
finds this machine's compilers and writes a wrapper directory, which is also a Bazel repository.
Bazel always sees the same Visual C++ there; the wrappers decide what really runs.
.SH COMMANDS
{{commands}}.SH FILES
.TP
.I DIR/vcwrap.lock
The versions and hashes of all that decides the output.
Commit it.
.TP
.I DIR/vcwrap.local
Where this machine keeps the tools.
A remote worker has its own in
.IR /etc/vcwrap .
.TP
.I DIR/vcwrap.bazelrc
The flags that select the toolchain.
.TP
.I DIR/vcwrap.ini
The settings, for people to edit.
Its keys are:
.RS
{{settings}}.RE
.SH EXIT STATUS
A wrapper returns the status of the real tool.
The failures of vcwrap itself return 1, and bad usage 2.
.BR doctor ,
.B verify
and
.B diff
return 1 when they find an error or a difference.
.SH SEE ALSO
The pages in
.I share/doc/vcwrap
beside this installation's
.IR bin .
