# vcwrap's settings. After an edit, run `vcwrap init` on this directory again: it keeps what you wrote.
{{keys}}
# Flags can be changed in [compile], [link], [archive], [assemble] and [nvcc]. A key may repeat, and * matches any text.
#
# [compile]
# add = /DEXTRA=1
# drop = /wd*
# replace = /O2 => /O1 /Gw
# pass = -fmy-option
