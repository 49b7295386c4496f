/* Linux maps a program's pages in large groups, used or not. So what a wrapper seldom needs, which is half of the
 * program, gets a segment of its own. */
SECTIONS {
    .cold ALIGN(0x200000) : {
        */toolchains/*.o(.text .text.* .rodata .rodata.*)
        */commands/*/*.o(.text .text.* .rodata .rodata.*)
        */embedded.o(.rodata .rodata.*)
        */libarchive.a:(.text .text.* .rodata .rodata.*)
        */liblzma.a:(.text .text.* .rodata .rodata.*)
        */libz.a:(.text .text.* .rodata .rodata.*)
        */libutf8proc.a:(.rodata .rodata.*)
    }
} INSERT AFTER .gcc_except_table;
