// Wrong: it only ever replaces the last number of the subsequence.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, value;
    vector<int> chain;
    for (scanf("%d", &n); n-- && scanf("%d", &value);) {
        if (chain.empty() || value > chain.back()) chain.push_back(value);
        else if (chain.size() == 1 || value > chain[chain.size() - 2]) chain.back() = value;
    }
    printf("%zu\n", chain.size());
}
