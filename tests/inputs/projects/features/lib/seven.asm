.code
seven proc
    mov eax, 7
    ret
seven endp
end
