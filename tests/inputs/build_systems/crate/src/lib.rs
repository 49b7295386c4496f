extern "C" {
    pub fn size_of_long() -> i32;
}

#[test]
fn c_code_is_built_for_windows() {
    assert_eq!(unsafe { size_of_long() }, 4);
}
