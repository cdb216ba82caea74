// Exits with 0 if the input on stdin is valid. `stress` shrinks to any input that this accepts, so
// check every promise of the statement.

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using namespace std;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << '\n';
    exit(1);
}

// Reads a line of exactly `count` integers.
vector<long long> integers(size_t count, long long low, long long high) {
    string line, extra;
    if (!getline(cin, line)) reject("a line is missing");
    istringstream words(line);
    vector<long long> values(count);
    for (auto& value : values) {
        if (!(words >> value)) reject("a line has fewer than " + to_string(count) + " integers");
        if (value < low || value > high) reject(to_string(value) + " is out of range");
    }
    if (words >> extra) reject("a line goes on with " + extra);
    return values;
}

int main() {
    long long n = integers(1, 1, 1000000)[0];
    integers(n, 1, 100);

    if (cin.peek() != EOF) reject("there are extra lines");
}
