#pragma once

int answer(int number);
