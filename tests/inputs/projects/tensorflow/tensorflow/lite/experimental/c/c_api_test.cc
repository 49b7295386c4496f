#include "c_api.h"

int main() {
    return TfLiteAnswer() != 7;
}
