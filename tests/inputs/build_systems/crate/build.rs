fn main() {
    let mut build = cc::Build::new();
    for flag in ["-fno-such-flag", "-DOWN_FLAG"] {
        println!("cargo:warning={flag} {}", build.is_flag_supported(flag).unwrap());
    }
    build.file("src/sizes.c").compile("sizes");
}
