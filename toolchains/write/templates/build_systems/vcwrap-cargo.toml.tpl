# Written by `vcwrap init`; do not edit it. Use it as: cargo --config THIS_FILE test

[build]
target = "{{triple}}"

[target.{{triple}}]
{{linker}}
runner = [{{runner}}]

# For build scripts that use the cc and cmake crates.
[env]
{{variables}}
{{search_path}}
