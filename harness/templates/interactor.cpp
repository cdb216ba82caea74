// Run as `interactor INPUT TOUT ANSWER`, with stdout going to the solution and stdin coming from
// it. Exits with 0 to accept, and 1 to reject.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

using namespace std;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << '\n';
    exit(1);
}

// The solution's next word.
string hear() {
    string word;
    if (!(cin >> word)) reject("the solution's output ended early");
    return word;
}

int main(int argc, char* argv[]) {
    ifstream input(argc == 4 ? argv[1] : "");
    long long n;
    if (!(input >> n)) {
        cerr << "usage: interactor INPUT TOUT ANSWER, where INPUT starts with an integer\n";
        return 3;
    }

    // Replace this exchange with the problem's own. `endl` sends a line at once.
    cout << n << endl;
    string reply = hear();
    if (reply != to_string(n)) reject("expected " + to_string(n) + ", got " + reply);
}
