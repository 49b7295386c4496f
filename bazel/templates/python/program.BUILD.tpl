
# Under this name, the program starts the Python that vcwrap.local names.
program(
    name = "python",
    src = "{{program}}",
    data = ["vcwrap.local"],
)
