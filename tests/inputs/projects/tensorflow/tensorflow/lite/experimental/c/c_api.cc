#include "c_api.h"

int TfLiteAnswer() {
    return 7;
}
