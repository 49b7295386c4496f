; /* ml64 has no preprocessor and no GNU syntax. It reads this part, which is a comment to the others.
.code
eight proc
    mov eax, 8
    ret
eight endp
end
*/
#define EIGHT 8
    .text
    .globl eight
eight:
    movl $(EIGHT), %eax
    ret
