long long nsync_now();

namespace tensorflow {
int answer = 42;

long long Now() {
    return nsync_now();
}
} // namespace tensorflow

int unwanted() {
    return 0;
}
