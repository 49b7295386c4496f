# Written by `vcwrap init`; do not edit it.

message(FATAL_ERROR [[{{message}}]])
