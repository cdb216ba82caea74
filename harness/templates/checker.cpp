// Run as `checker INPUT OUTPUT ANSWER`. Exits with 0 to accept the output, and 1 to reject it.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

using namespace std;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << '\n';
    exit(1);
}

int main(int argc, char* argv[]) {
    if (argc != 4) {
        cerr << "usage: checker INPUT OUTPUT ANSWER\n";
        return 3;
    }
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    if (!input || !output || !answer) {
        cerr << "a file cannot be read\n";
        return 3;
    }

    // Replace this comparison with the problem's own rule.
    string expected, got;
    while (answer >> expected) {
        if (!(output >> got)) reject("expected " + expected + ", got the end of the output");
        if (got != expected) reject("expected " + expected + ", got " + got);
    }
    if (output >> got) reject("expected the end of the output, got " + got);
}
