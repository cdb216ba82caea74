// Run as `generator SEED SIZE`. Prints one input, which depends only on those two numbers.

#include <iostream>
#include <random>
#include <string>

using namespace std;

mt19937_64 engine;

// Both ends are included. The standard distributions differ between libraries, and this does not.
long long between(long long low, long long high) {
    return low + static_cast<long long>(engine() % (high - low + 1));
}

int main(int argc, char* argv[]) {
    if (argc != 3) {
        cerr << "usage: generator SEED SIZE\n";
        return 1;
    }
    engine.seed(stoull(argv[1]));
    long long size = stoll(argv[2]);

    cout << size << '\n';
    for (long long i = 1; i <= size; i++) {
        cout << between(1, 100) << (i < size ? ' ' : '\n');
    }
}
