// Nothing is marked for export.
int shared_number = 9;

int shared_twice(int number) {
    return 2 * number;
}
