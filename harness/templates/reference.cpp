// A slow, plainly right solution. Its output is the expected answer.

#include <iostream>
#include <vector>

using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> values(n);
    for (auto& value : values) cin >> value;
    cout << values.size() << '\n';
}
